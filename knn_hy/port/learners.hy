"The learners that the lab's last section names, as the textbooks give them.

We lack the course's own programs, so these follow the usual definitions.
A rule is a class and the conditions, a dict, under which it holds."

(import collections [Counter]
        fractions [Fraction]
        itertools [chain filterfalse]
        math [log2 prod])

(defn labels [examples]
  "How many `examples` there are of each class."
  (Counter (gfor example examples example.label)))

(defn split [examples name]
  "`examples` grouped by their value of attribute `name`."
  (setv groups {})
  (for [example examples]
    (.append (.setdefault groups (get example.attributes name) []) example))
  groups)

;;; Naive Bayes

(defn naive-bayes [examples]
  "The count of each class, and of each class for each attribute and value."
  #((labels examples)
    (dfor name (. examples [0] attributes)
          [value group] (.items (split examples name))
          #(name value) (labels group))))

(defn bayes-scores [totals counts instance]
  "For each class, P(class) times P(value | class) over the attributes, unsmoothed."
  (dfor [label total] (.items totals)
        label (* (Fraction total (.total totals))
                 (prod (gfor condition (.items instance)
                             (Fraction (get (.get counts condition (Counter)) label) total))))))

;;; ID3

(defn entropy [examples]
  "The bits needed to name the class of one of `examples`."
  (sum (gfor count (.values (labels examples))
             :setv share (/ count (len examples))
             (* (- share) (log2 share)))))

(defn gain [examples name]
  "The bits of the class that attribute `name` gives away."
  (- (entropy examples)
     (sum (gfor group (.values (split examples name))
                (* (/ (len group) (len examples)) (entropy group))))))

(defn id3 [examples [used #()]]
  "A tree: class counts at a leaf, or else an attribute and a subtree for each value."
  (setv names (lfor name (. examples [0] attributes) :if (not-in name used) name))
  (when (or (= (len (labels examples)) 1) (not names))
    (return (labels examples)))
  ;; Rounded, so that equal gains go to the earlier attribute.
  (setv best (max names :key (fn [name] (round (gain examples name) 12))))
  #(best (dfor [value group] (.items (split examples best))
               value (id3 group #(#* used best)))))

;;; Rules. While they are learnt, an example is just the set of its #(name value) conditions.

(defn covers [conditions instance]
  "Whether `instance` meets all `conditions`."
  (<= (.items conditions) (.items instance)))

(defn cover [examples find-rule]
  "For each class, rules from `find-rule` until every example of the class is covered."
  (setv names (list (. examples [0] attributes))
        described (lfor example examples
                        #(example.label (frozenset (.items example.attributes))))
        rules [])
  (defn in-order [conditions]
    (sorted conditions :key (fn [condition] (.index names (get condition 0)))))
  (for [label (labels examples)]
    (setv positives (lfor [its-label example] described :if (= its-label label) example)
          negatives (lfor [its-label example] described :if (!= its-label label) example))
    (while positives
      (setv conditions (find-rule positives negatives in-order)
            positives (list (filterfalse (. (set conditions) issubset) positives)))
      (.append rules #(label (dict conditions)))))
  rules)

(defn generalise [positives negatives in-order]
  "Bottom up: keep what the first of `positives` shares with the others, if no negative fits."
  (setv conditions (get positives 0))
  (for [example positives]
    (setv shared (& conditions example))
    (when (and (!= shared conditions) (not (any (map shared.issubset negatives))))
      (setv conditions shared)))
  (in-order conditions))

(defn specialise [positives negatives in-order]
  "Top down: add the most precise condition, then the next, until no negative fits."
  (setv conditions [])
  (while (and negatives (< (len conditions) (len (get positives 0))))
    (setv hits (Counter (chain #* positives))
          misses (Counter (chain #* negatives))
          best (max (in-order (gfor condition hits :if (not-in condition conditions) condition))
                    :key (fn [condition]
                           (setv count (get hits condition))
                           #((/ count (+ count (.get misses condition 0))) count)))
          positives (lfor example positives :if (in best example) example)
          negatives (lfor example negatives :if (in best example) example))
    (.append conditions best))
  conditions)

(defn lgg [examples]
  "Rules by least general generalisation."
  (cover examples generalise))

(defn search [examples]
  "Rules by general-to-specific covering search."
  (cover examples specialise))
