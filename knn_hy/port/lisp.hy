"The Common Lisp words that the article uses, and no others.

Lists are chains of `cons` cells that end in `nil`. Vectors are Python lists.
A word that takes a sequence takes either, or any Python iterable."

(import builtins
        contextvars [ContextVar]
        functools
        math [sqrt]
        operator
        re
        hy.models [Expression Symbol]
        hy.pyops [+]
        knn-hy.errors [InputError]
        knn-hy.lisp.values [Cons NIL Vector equal is-nil linked number-or-word])

(setv t True
      nil NIL
      ;; Where a quoted name such as 'car is looked up. A shell points it at its own image.
      package (ContextVar "package" :default (globals)))

;;; Pairs and lists

(defn cons [a b]
  "A pair whose `car` is `a` and whose `cdr` is `b`. If `b` is a list, so is the pair."
  (Cons a (if (is (type b) list) (linked b) b)))

(defn car [pair]
  "The first half of `pair`: the first item of a list."
  (try pair.car (except [AttributeError] (. (as-list pair) car))))

(defn cdr [pair]
  "The second half of `pair`: the rest of a list."
  (try pair.cdr (except [AttributeError] (. (as-list pair) cdr))))

(defn caar [pair]
  "The `car` of the `car` of `pair`."
  (car (car pair)))

(defn null [value]
  "Whether `value` is the empty list."
  (or (is-nil value) (and (is (type value) list) (not value))))

(defn list-of [#* items]
  "A Lisp list of `items`."
  (linked items))

(defn as-list [value]
  "`value`, a Lisp list or a Hy list, as a Lisp list."
  (cond (isinstance value Cons) value
        (is-nil value) nil
        (and (isinstance value list) (not (isinstance value Vector))) (linked value)
        True (raise (InputError f"{(hy.I.reprlib.repr value)} is not a list"))))

(defn eql [a b]
  "Whether `a` and `b` are one object, or the same number or word."
  (or (is a b) (and (not (isinstance a #(Cons list tuple))) (equal a b))))

(defn assoc [item pairs * [test eql]]
  "The first of `pairs` whose `car` is `item`, or `nil`."
  (setv same (as-function test)
        rest (as-list pairs))
  (while (and (is-not rest nil) (not (same item (car rest.car))))
    (setv rest (as-list rest.cdr)))
  rest.car)

;;; Vectors and sequences

(setv length len)

(defn make-array [size * [initial-element 0] [fill-pointer nil] [adjustable nil]]
  "A vector of `size` zeros. Any vector can grow, so `adjustable` changes nothing."
  (when (not (hasattr size "__index__"))
    (raise (InputError f"make-array takes a length, not {size}; for a table, nest vectors")))
  (Vector (* [initial-element] (if (is (type fill-pointer) int) fill-pointer size))))

(defn aref [vector index]
  "Item `index` of `vector`, counting from 0."
  (when (chainc 0 <= index < (len vector))
    (return (get vector index)))
  (raise (InputError f"index {index} is outside a vector of length {(len vector)}")))

(defn vector-push-extend [item vector]
  "Add `item` to the end of `vector`, and return its index."
  (.append vector item)
  (- (len vector) 1))

(defn map [kind function #* sequences]
  "A 'vector or 'list of `function` applied across `sequences`, as far as the shortest."
  (setv results (builtins.map (as-function function) #* sequences))
  (match (str kind)
    "vector" (Vector results)
    "list" (linked results)
    "NIL" (do (list results) nil)
    _ (raise (InputError f"map makes a 'vector, a 'list or nil, not {kind}"))))

(defn reduce [function sequence * [key None] [initial-value None]]
  "Combine the items of `sequence` with `function`, from left to right."
  (setv function (as-function function)
        items (if key (list (builtins.map (as-function key) sequence)) sequence))
  (when (is-not initial-value None)
    (setv items [initial-value #* items]))
  (if (len items)
      (functools.reduce (if (is function +) operator.add function) items)
      (function)))

(defn sort [sequence before * [key None]]
  "`sequence` in the order of the predicate `before`. Equal items keep their order."
  (setv before (as-function before)
        key (and key (as-function key))
        ;; Python's sort only ever asks whether one item comes before another.
        compare (if key
                    (fn [a b] (if (before (key a) (key b)) -1 0))
                    (fn [a b] (if (before a b) -1 0)))
        items (sorted (iter sequence) :key (functools.cmp-to-key compare)))
  (when (isinstance sequence Vector)
    (setv (cut sequence) items))
  (like sequence items))

(defn like [sequence items]
  "`items` as a sequence of the same kind as `sequence`."
  (cond (isinstance sequence str) (.join "" items)
        (is (type sequence) list) (list items)
        (or (isinstance sequence Cons) (is-nil sequence)) (linked items)
        True (Vector items)))

(defn as-function [designator]
  "`designator` if it is a function, or else the function that this symbol names."
  (if (isinstance designator Symbol)
      (if (= designator 'list) list-of (eval (hy.mangle designator) (.get package)))
      designator))

;;; Numbers

(defn 1- [number]
  "One less than `number`."
  (- number 1))

(defn expt [base power]
  "`base` to the `power`. Like SBCL it squares by multiplying, which `**` does not."
  (if (= power 2) (* base base) (** base power)))

;;; Files

(defn read-line [stream [error-at-end t] [end-value nil]]
  "The next line of `stream`. After the last, an error, or `end-value` if `error-at-end` is nil."
  (setv line (.readline stream))
  (cond line (.removesuffix line "\n")
        error-at-end (raise (InputError "read-line is at the end of the file"))
        True end-value))

(defn read-from-string [text]
  "The number or the word in `text`. Unlike Lisp's, it can never run code."
  (number-or-word (.strip (.strip (.strip text) "\""))))

(defn ppcre:split [pattern text]
  "The pieces of `text` between matches of `pattern`, less any empty ones at the end."
  (setv pieces (re.split pattern text))
  (while (and pieces (not (get pieces -1)))
    (.pop pieces))
  (linked pieces))

;;; Places

(defn assignment [place update]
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
  (assignment place (fn [old] `(+ ~old ~amount))))

(defmacro push [item place]
  "Put `item` at the front of the list in `place`. (push x xs) is (setv xs (cons x xs))."
  (assignment place (fn [old] `(cons ~item ~old))))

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
  (when (!= (len head) 2)
    (raise (InputError "with-open-file only reads; to write, use Hy's (with [f (open ...)] ...)")))
  (setv [stream file] head)
  `(let [~stream (hy.I.io.StringIO (hy.I.knn-hy/textfiles.read-text ~file))] ~@body))

(export :objects [1- aref assoc caar car cdr cons eql equal expt length make-array map nil null
                  ppcre:split read-from-string read-line reduce sort sqrt t vector-push-extend])
