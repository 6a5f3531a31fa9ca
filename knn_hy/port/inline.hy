"Words of lisp.hy written out in place, as a Lisp compiler would, for the port's inner loops.

Each means what its function means, so a reader of article.hy can pass them by.
Any use but the one in an inner loop calls the function."

(import functools [reduce :as fold]
        operator [add]
        hy.models [Expression]
        knn-hy.port [lisp]
        knn-hy.lisp.values [Cons Vector linked])

(defmacro 1- [number]
  `(- ~number 1))

(defmacro cons [a b]
  `(inline.Cons ~a ~b))

(defmacro cdr [pair]
  `(. ~pair cdr))

(defmacro expt [base power]
  (setv value (hy.gensym))
  (if (= power '2) `(* (setx ~value ~base) ~value) `(inline.lisp.expt ~base ~power)))

(defmacro make-array [size #* options]
  (if options `(inline.lisp.make-array ~size ~@options) `(* [0] ~size)))

(defmacro reduce [function sequence]
  (if (= function '+)
      `(inline.fold inline.add ~sequence)
      `(inline.lisp.reduce ~function ~sequence)))

(defmacro map [kind function #* sequences]
  (when (not (and (isinstance function Expression) (= (get function 0) 'fn)))
    (return `(inline.lisp.map ~kind ~function ~@sequences)))
  (setv [_ parameters body] function)
  `(~(if (= kind ''vector) 'inline.Vector 'inline.linked)
    ~(if (= (len parameters) 1)
         `(lfor ~@parameters ~@sequences ~body)
         `(lfor ~parameters (zip ~@sequences) ~body))))
