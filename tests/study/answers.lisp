(defun manhattan (x y)
  (loop for i below (1- (length x)) sum (abs (- (aref x i) (aref y i)))))

(defun accuracy (rows train k)
  (/ (count-if (lambda (x) (equal (read-label x) (classify x train k))) rows) (length rows)))

(defun z-score (value numbers)
  (let* ((n (length numbers))
         (mean (/ (reduce '+ numbers) n))
         (spread (sqrt (/ (reduce '+ (map 'list (lambda (v) (expt (- v mean) 2)) numbers)) n))))
    (if (zerop spread) 0 (/ (- value mean) spread))))

(defun z-scores (numbers)
  (map 'list (lambda (value) (z-score value numbers)) numbers))

(defun scale (row train)
  (let ((result (copy-seq row)))
    (dotimes (i (1- (length row)) result)
      (setf (aref result i) (z-score (aref row i) (map 'list (lambda (y) (aref y i)) train))))))

(defun vote (labels)
  (reduce (lambda (a b) (if (> (count b labels) (count a labels)) b a)) labels))

(defun weighted-vote (distances labels)
  (flet ((weight (label)
           (loop for d across distances for other across labels
                 when (equal other label) sum (/ (* d d)))))
    (if (find 0 distances)
        (vote (subseq labels 0 (count 0 distances)))
        (reduce (lambda (a b) (if (> (weight b) (weight a)) b a)) labels))))

(defun leave-one-out (rows k)
  (loop for x across rows count (equal (read-label x) (classify x (remove x rows) k))))

(defun best-k (rows largest)
  (let ((scores (loop for k from 1 to largest collect (leave-one-out rows k))))
    (1+ (position (reduce 'max scores) scores))))
