(import statistics [fmean pstdev])

(defn manhattan [x y]
  (sum (gfor [i j] (zip (cut x -1) y) (abs (- i j)))))

(defn accuracy [rows train k]
  (fmean (lfor x rows (= (get x -1) (classify x train k)))))

(defn z-score [value numbers]
  (/ (- value (fmean numbers)) (or (pstdev numbers) Inf)))

(defn z-scores [numbers]
  (lfor value numbers (z-score value numbers)))

(defn scale [row train]
  [#* (gfor [value column] (zip (cut row -1) (zip #* train)) (z-score value column)) (get row -1)])

(defn vote [labels]
  (max labels :key labels.count))

(defn weighted-vote [distances labels]
  (if (in 0 distances)
      (vote (cut labels (.count distances 0)))
      (max labels :key (fn [label]
                         (sum (gfor [d other] (zip distances labels) :if (= other label) (** d -2)))))))

(defn leave-one-out [rows k]
  (sum (gfor [i x] (enumerate rows)
             (= (get x -1) (classify x (+ (cut rows i) (cut rows (+ i 1) None)) k)))))

(defn best-k [rows largest]
  (max (range 1 (+ largest 1)) :key (fn [k] (leave-one-out rows k))))
