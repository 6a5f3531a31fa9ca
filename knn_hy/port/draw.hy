"The article's way of drawing training rows."

(import knn-hy.lisp.in-hy [aref length make-array map random])

(defn sample [data size [random random]]
  "`size` rows drawn from `data` by `random`, with replacement."
  (let [N (length data)]
    (map 'vector (fn [x] (aref data (random N))) (make-array size))))
