"The learners that the lab's last section names, as the textbooks give them.

We lack the course's own programs, so these follow the usual definitions.
A rule is a class and the conditions, a dict, under which it holds."

(import collections [Counter]
        fractions [Fraction]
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

;;; Rules

(defn covers [conditions instance]
  "Whether `instance` meets all `conditions`."
  (<= (.items conditions) (.items instance)))

(defn covered [conditions examples]
  "The `examples` that meet all `conditions`."
  (lfor example examples :if (covers conditions example.attributes) example))

(defn cover [examples find-rule]
  "For each class, rules from `find-rule` until every example of the class is covered."
  (setv rules [])
  (for [label (labels examples)]
    (setv positives (lfor example examples :if (= example.label label) example)
          negatives (lfor example examples :if (!= example.label label) example))
    (while positives
      (setv conditions (find-rule positives negatives)
            positives (lfor example positives
                            :if (not (covers conditions example.attributes))
                            example))
      (.append rules #(label conditions))))
  rules)

(defn generalise [positives negatives]
  "Bottom up: keep what the first of `positives` shares with the others, if no negative fits."
  (setv conditions (. positives [0] attributes))
  (for [example positives]
    (setv shared (dfor [name value] (.items conditions)
                       :if (= value (get example.attributes name))
                       name value))
    (when (not (covered shared negatives))
      (setv conditions shared)))
  conditions)

(defn specialise [positives negatives]
  "Top down: add the most precise condition, then the next, until no negative fits."
  (setv conditions {})
  (defn merit [condition]
    (setv hits (len (covered condition positives)))
    #((Fraction hits (+ hits (len (covered condition negatives)))) hits))
  (while (and negatives
              (setx choices (lfor name (. positives [0] attributes)
                                  :if (not-in name conditions)
                                  value (split positives name)
                                  {name value})))
    (|= conditions (max choices :key merit))
    (setv positives (covered conditions positives)
          negatives (covered conditions negatives)))
  conditions)

(defn lgg [examples]
  "Rules by least general generalisation."
  (cover examples generalise))

(defn search [examples]
  "Rules by general-to-specific covering search."
  (cover examples specialise))
