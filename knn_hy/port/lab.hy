"The procedures of \"Machine Learning, Spring 2004, Lab experiments 10\".

Prolog keeps its examples in a database and returns results in a last argument.
Here the examples are the last argument, and results are returned."

(import fractions [Fraction]
        operator [itemgetter]
        knn-hy.prolog.values [Pair Terms])

(defn dist [x y]
  "The number of attributes on which instances `x` and `y` differ."
  (len (lfor name x :if (!= (get x name) (get y name)) name)))

(defn neighbors [instance k examples]
  "The `k` nearest `examples` as distance-class pairs. Equal distances keep their order."
  (setv pairs (lfor example examples
                    (Pair (dist instance example.attributes) example.label)))
  (Terms (cut (sorted pairs :key (itemgetter 0)) k)))

(defn sum [neighbors]
  "Count-class pairs: a vote for each of `neighbors`, classes in order of appearance."
  (setv votes {})
  (for [[_ label] neighbors]
    (setv (get votes label) (+ (.get votes label 0) 1)))
  (Terms (gfor [label count] (.items votes) (Pair count label))))

(defn sumw [neighbors]
  "As `sum`, but a neighbour at distance D casts 1/D² of a vote."
  ;; The sheet is silent on distance 0. Here only exact matches vote.
  (setv matches (lfor [distance label] neighbors
                      :if (= distance 0)
                      (Pair 1 label))
        votes {})
  (for [[distance label] (or matches neighbors)]
    ;; Fractions, so that rounding cannot break a tie.
    (setv (get votes label)
          (+ (.get votes label 0) (** (Fraction distance) -2))))
  (Terms (gfor [label weight] (.items votes)
               (Pair (float weight) label))))

(defn winner [votes]
  "The class with most `votes`. The sheet is silent on ties: here the nearest class wins."
  (get (max votes :key (itemgetter 0)) 1))

(defn knn [instance k examples]
  "The majority class among the `k` `examples` nearest to `instance`."
  (winner (sum (neighbors instance k examples))))

(defn knnw [instance k examples]
  "As `knn`, with each vote weighted by 1/D²."
  (winner (sumw (neighbors instance k examples))))

;;; What the sheet does by editing its data file

(defn without [numbers examples]
  "`examples`, less those with these `numbers`."
  (Terms (gfor example examples :if (not-in example.number numbers) example)))

(defn hold-out [number examples]
  "Example `number`, and the other `examples` to train on."
  #((next (gfor example examples :if (= example.number number) example))
    (without [number] examples)))

(defn repetitions [examples]
  "Later-earlier pairs of the numbers of `examples` that have the same attributes."
  (setv earlier {}
        pairs (Terms))
  (for [example examples]
    (setv twins (.setdefault earlier (frozenset (.items example.attributes)) []))
    (.extend pairs (gfor number twins (Pair example.number number)))
    (.append twins example.number))
  pairs)

(defn remove-repetitions [examples]
  "`examples`, less each that a later one repeats, class included."
  (setv latest (dfor [index example] (enumerate examples)
                     #(example.label (frozenset (.items example.attributes))) index))
  (Terms (gfor index (sorted (.values latest)) (get examples index))))
