"What the article does with its tables: lay them out, and test them as R does."

(import collections [namedtuple]
        math [erfc exp fsum lgamma log sqrt]
        knn-hy.errors [InputError]
        knn-hy.terminal [aligned])

(defclass Text [str]
  "Text that a prompt shows as it is, without quotes."
  (defn __repr__ [self] (str self)))

(defn cross-tabulate [table]
  "The classes in `table`, in order, and its counts as a row per true class."
  (setv classes (sorted (sfor [pair _] table  label pair  label)
                        :key (fn [label]
                               (if (isinstance label #(int float)) #(0 label) #(1 (str label)))))
        position (dfor [index label] (enumerate classes)  label index)
        counts (lfor _ classes (* [0] (len classes))))
  (for [[[true predicted] count] table]
    (+= (get counts (get position true) (get position predicted)) count))
  #(classes counts))

(defn show-table [table]
  "A result of `make-table` as true class by predicted class, with totals and accuracy."
  (setv [classes counts] (cross-tabulate table)
        totals (lfor column (zip #* counts) (sum column))
        correct (sum (gfor [index row] (enumerate counts) (get row index)))
        lines (aligned [["true \\ predicted" #* classes "total"]
                        #* (gfor [label row] (zip classes counts) [label #* row (sum row)])
                        ["total" #* totals (sum totals)]]))
  (Text f"{lines}\naccuracy: {correct} of {(sum totals)} ({(/ correct (sum totals)) :.1%})"))

(defclass ChiSquared [(namedtuple "ChiSquared" "statistic df p_value method")]
  "The result of a chi-squared test, which prints in R's words."
  (defn __repr__ [self]
    (setv statistic (.rstrip (.rstrip f"{self.statistic :.4f}" "0") ".")
          p-value (if (< self.p-value (** 2 -52)) "< 2.2e-16" f"= {self.p-value :.4g}"))
    f"{self.method}\nX-squared = {statistic}, df = {self.df}, p-value {p-value}"))

(defn chisq-tail [statistic df]
  "The chance of a `statistic` at least this large, on a whole number of degrees of freedom."
  (setv half (/ statistic 2))
  (when (= half 0)
    (return 1.0))
  ;; From 0 or 1 degree, each two more add a term. In logarithms, so that none overflows.
  (setv terms (gfor degrees (range (% df 2) df 2)
                    :setv power (/ degrees 2)
                    (exp (- (* power (log half)) half (lgamma (+ power 1))))))
  (min 1.0 (+ (if (% df 2) (erfc (sqrt half)) 0) (fsum terms))))

(defn chisq-test [counts]
  "Pearson's test of independence, with Yates' correction on 2 by 2.

  An empty row or column, such as a class that is never predicted, is left out."
  (setv columns (lfor column (zip #* (filter any counts)) :if (any column) column)
        rows (list (zip #* columns))
        df (* (- (len rows) 1) (- (len columns) 1)))
  (when (< (min (len rows) (len columns)) 2)
    (raise (InputError "a chi-squared test needs two true and two predicted classes")))
  (setv column-totals (lfor column columns (sum column))
        total (sum column-totals)
        cells (lfor row rows
                    :setv row-total (sum row)
                    [observed column-total] (zip row column-totals)
                    :setv expected (/ (* row-total column-total) total)
                    #((abs (- observed expected)) expected))
        yates (if (= df 1) (min 0.5 #* (gfor [gap _] cells gap)) 0)
        statistic (sum (gfor [gap expected] cells (/ (** (- gap yates) 2) expected))))
  (ChiSquared statistic
              df
              (chisq-tail statistic df)
              (+ "Pearson's Chi-squared test" (if yates " with Yates' continuity correction" ""))))
