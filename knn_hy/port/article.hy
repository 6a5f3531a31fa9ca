"A port of \"k-Nearest Neighbor Classification Algorithm Implemented in Lisp\"
by Atabey Kaygun (2013). A row is a vector of numbers whose last entry is its label."

(import knn-hy.lisp.in-hy *)
(require knn-hy.lisp.in-hy *)

;; Departure: one namespace, so a function is passed bare: car, not 'car.
;; Departure: api/checks looks at each call first, and pads a point that has no label.

(defn read-data [file]
  "A vector of the rows in the comma-separated `file`."
  (with-open-file [stream file]
    (let [result (make-array 0 :fill-pointer t :adjustable t)]
      ;; Departure: do*, because Hy has a do of its own.
      (do* [[line (read-line stream nil) (read-line stream nil)]]
           [(null line) result]
        ;; Departure: read-field reads data, never code.
        (vector-push-extend
          (map 'vector read-field (ppcre:split "," line))
          result)))))

(defn distance [x y]
  "The Euclidean distance between rows `x` and `y`, labels aside."
  (sqrt (reduce + (map 'vector (fn [i j k] (expt (- i j) 2))
                       x y (make-array (1- (length x)))))))

(defn read-label [x]
  "The label of row `x`: its last entry."
  (aref x (1- (length x))))

(defn process [x train]
  "The labels of the rows in `train`, nearest to `x` first."
  (map 'vector car
       (sort (map 'list (fn [y] (cons (read-label y) (distance x y)))
                  train)
             (fn [u v] (< (cdr u) (cdr v))))))

(defn classify [x train k]
  "The commonest label among the `k` rows of `train` nearest to `x`."
  (let [result nil
        temp (process x train)]
    (dotimes [i k]
      (if (assoc (aref temp i) result :test equal)
          (incf (cdr (assoc (aref temp i) result :test equal)))
          (push (cons (aref temp i) 1) result)))
    ;; Quirk: a tied vote goes to the label first seen last.
    (caar (sort result (fn [i j] (> (cdr i) (cdr j)))))))

(defn make-table [sent]
  "A list of (item . count) for the items in `sent`, newest first."
  (let [result nil]
    (dolist [x sent]
      (if (assoc x result :test equal)
          (incf (cdr (assoc x result :test equal)))
          (push (cons x 1) result)))
    result))
