"Common Lisp's words for Hy code: the library's functions, and the article's six macros."

(import hy.models [Expression]
        knn-hy.errors [InputError]
        knn-hy.lisp.for-hy [words])

(.update (globals) (words))
(setv __all__ (list (words)))

;;; Places

(defn _assignment [place update]
  "Code that stores `(update old)` in `place` and returns it. Each part of `place` runs once."
  (setv holder (hy.gensym)
        index (hy.gensym)
        value (hy.gensym)
        word (if (isinstance place Expression) (get place 0) '.))
  (setv [bindings target]
        (cond (= word '.) [[] place]
              (in word '[car first]) [[holder (get place 1)] `(. ~holder car)]
              (in word '[cdr rest]) [[holder (get place 1)] `(. ~holder cdr)]
              (in word '[aref get]) [[holder (get place 1) index (get place 2)]
                                     `(get ~holder ~index)]
              True (raise (InputError "only a variable, a car, a cdr or an aref can be assigned"))))
  `(let [~@bindings ~value ~(update target)]
     (setv ~target ~value)
     ~value))

(defmacro incf [place [amount 1]]
  "Add `amount` to `place`. (incf (cdr p)) is (+= p.cdr 1), and returns the sum."
  (_assignment place (fn [old] `(+ ~old ~amount))))

(defmacro push [item place]
  "Put `item` at the front of the list in `place`. (push x xs) is (setv xs (cons x xs))."
  (_assignment place (fn [old] `(cons ~item ~old))))

;;; Loops

(defmacro dolist [head #* body]
  "(dolist [x xs] body) is (for [x xs] body). A third item in `head` is the result."
  (setv [variable items #* result] head
        values (hy.gensym))
  `(let [~values ~items ~variable None]
     (for [~variable ~values] ~@body)
     ~@(or result ['nil])))

(defmacro dotimes [head #* body]
  "(dotimes [i n] body) is (for [i (range n)] body). A third item in `head` is the result."
  (setv [variable count #* result] head)
  `(dolist [~variable (range ~count) ~@result] ~@body))

(defmacro do* [variables ending #* body]
  "(do* [[x first next]] [done result] body) runs `body`, stepping `x`, until `done`."
  (setv [done #* result] ending)
  `(let [~@(gfor [name start #* _] variables  part [name start]  part)]
     (while (not ~done)
       ~@body
       ~@(gfor [name _ #* step] variables  :if step  `(setv ~name ~@step)))
     ~@(or result ['nil])))

(defmacro with-open-file [head #* body]
  "(with-open-file [stream file] body) runs `body` with `stream` reading `file`."
  (setv [stream file] head)
  `(let [~stream (hy.I.knn-hy/lisp/library/input-output.open-file ~file)] ~@body))
