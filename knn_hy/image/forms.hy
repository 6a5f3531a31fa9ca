"Common Lisp's special forms as Hy macros. Where Hy has the same word, shape tells them apart.

Expansions call runtime.hy as `_lisp` and output.py as `_output`, which no variable can hide."

(import hy.models [Expression Symbol]
        knn-hy.errors [InputError]
        knn-hy.image.shapes [function-parts is-lexical is-lisp-cond is-lisp-do is-list leavable
                             lisp-body lisp-loop rewrite starts-with variables with-head]
        knn-hy.port.lisp [assignment package])
(require knn-hy.port.lisp [incf push
                           do* :as _do*  dolist :as _dolist
                           with-open-file :as _with-open-file])

;; The macros below replace some of Hy's own, so they are installed under these names last.
(setv REPLACED ["cond" "defmacro" "do" "if" "let" "quote"]
      TAKE-CODE ["eval" "macroexpand" "macroexpand_1" "as_model"])

(defn macros []
  "Every macro of an image, by its mangled name."
  (| (dfor [name macro] (.items _hy_macros)  (.removeprefix name "lisp_") macro)
     (dfor name REPLACED  f"_hy_{name}" (get hy.I.builtins._hy_macros name))
     (dfor name TAKE-CODE  f"hy.{name}" (taking-code name))))

(defn taking-code [name]
  "A macro for calls of hy.`name`, so that a quoted list still serves as Hy code."
  (fn [form #* options]
    `((getattr hy ~name) (_lisp.as-code ~form) ~@options)))

;;; Definitions

(defmacro defun [name parameters #* body]
  "Define a function, and return its name. (defun f (x) body) is (defn f [x] body)."
  `(do (defn ~name ~@(function-parts parameters body)) '~name))

(defmacro lambda [parameters #* body]
  "A function with no name. (lambda (x) body) is (fn [x] body)."
  `(fn ~@(function-parts parameters body)))

(defmacro function [name]
  "The function called `name`, also written #'name."
  (if (= name 'list) '_lisp.list-of name))

(defmacro defvar [name [value 'nil] [documentation None]]
  "Give the global `name` a `value`, unless it has one of yours already. Returns the name."
  `(_lisp.define '~name (fn [] ~@(lisp-body [] [value]))))

(defmacro defparameter [name value [documentation None]]
  "As `defvar`, but it always assigns."
  `(_lisp.define '~name (fn [] ~@(lisp-body [] [value])) :always True))

(defmacro lisp-defmacro [name parameters #* body]
  "Hy's own: (defmacro name [parameters] body)."
  (when (is-list parameters)
    (raise (InputError "macros are written the Hy way: (defmacro name [x] `(... ~x))")))
  (defn as-hy [form]
    (if (starts-with form 'quote) (with-head form '_hy_quote) form))
  `(_hy_defmacro ~name ~parameters ~@(gfor form body (rewrite form as-hy))))

(defmacro declare [#* declarations]
  "Accepted and ignored."
  'None)

;;; Assignment

(defmacro setf [#* pairs]
  "Store each value in its place: a variable, a car, a cdr or an aref. Returns the last."
  (when (% (len pairs) 2)
    (raise (InputError "setf takes places and values in pairs")))
  `(progn ~@(gfor [place value] (zip (cut pairs 0 None 2) (cut pairs 1 None 2))
                  (assignment place (fn [old] value)))))

(defmacro setq [#* pairs]
  "As `setf`."
  `(setf ~@pairs))

(defmacro decf [place [amount 1]]
  "Take `amount` from `place`."
  (assignment place (fn [old] `(- ~old ~amount))))

(defmacro pop [place]
  "Remove and return the first item of the list in `place`."
  (setv item (hy.gensym))
  `(let [~item None]
     ~(assignment place (fn [old] `(do (setv ~item (car ~old)) (cdr ~old))))
     ~item))

;;; Binding

(defmacro lisp-let [bindings #* body]
  "Hy's (let [x 1] body), or Lisp's (let ((x 1) y) body), which binds in parallel."
  (when (isinstance bindings hy.models.List)
    (return `(_hy_let ~bindings ~@body)))
  (setv values [] lexical {} dynamic [])
  (for [[name value] (variables bindings)]
    (setv holder (hy.gensym))
    (.extend values [holder #* (lisp-body [] [value])])
    ;; A variable from defvar is rebound for every function that `body` calls.
    (if (and (in name (get (.get package) "_specials")) (not (is-lexical name)))
        (.extend dynamic ['_ `(_lisp.rebound '~name ~holder)])
        (setv (get lexical name) holder)))
  (setv body (lisp-body lexical body))
  `(_hy_let [~@values ~@(gfor pair (.items lexical) part pair part)]
     ~@(if dynamic [`(with [~@dynamic] ~@body)] body)))

(defmacro let* [bindings #* body]
  "As Lisp's `let`, but each value can use the variables before it."
  (if (> (len bindings) 1)
      `(let (~(get bindings 0)) (let* ~(cut bindings 1 None) ~@body))
      `(let ~bindings ~@body)))

(defmacro with-open-file [head #* body]
  "(with-open-file (stream file) body) runs `body` with `stream` reading `file`."
  `(_with-open-file ~head ~@(if (is-list head) (lisp-body (cut head 1) body) body)))

;;; Control

(defmacro progn [#* body]
  "Run each form of `body`, and return the last value."
  `(_hy_do ~@(lisp-body [] body)))

(defmacro lisp-if [test then [otherwise 'nil]]
  "`then` if `test` is true, or else `otherwise`, which may be left out."
  `(_hy_if ~test ~then ~otherwise))

(defmacro _when [test #* body]
  `(if ~test (progn ~@body)))

(defmacro unless [test #* body]
  "Run `body` if `test` is false."
  `(if ~test nil (progn ~@body)))

(defmacro lisp-cond [#* clauses]
  "Hy's (cond test result ...), or Lisp's (cond (test body) ... (t body))."
  (when (not (is-lisp-cond clauses))
    (return `(_hy_cond ~@clauses)))
  (setv choice 'nil)
  (for [[test #* body] (reversed clauses)]
    (setv choice (if body `(if ~test (progn ~@body) ~choice) `(or ~test ~choice))))
  choice)

(defmacro dolist [head #* body]
  "(dolist (x list result) body) runs `body` for each `x` in `list`."
  (lisp-loop '_dolist head body))

(defmacro dotimes [head #* body]
  "(dotimes (i n result) body) runs `body` for `i` from 0 up to but not including `n`."
  (setv [variable count #* result] head)
  (lisp-loop '_dolist ((type head) [variable `(_lisp.range ~count) #* result]) body))

(defmacro do* [bindings ending #* body]
  "As Lisp's `do`, but the variables start and step one after another."
  (when (not (is-list bindings))
    (return `(_do* ~bindings ~ending ~@body)))
  (setv bindings (variables bindings)
        names (lfor [name #* _] bindings name))
  (leavable `(_do* ~@(lisp-body names [`[~@bindings] `[~@ending] #* body]))))

(defmacro lisp-do [#* forms]
  "Hy's (do body), or Lisp's loop (do ((x first next) ...) (done result) body)."
  (when (not (is-lisp-do forms))
    (return `(_hy_do ~@forms)))
  (setv [bindings ending #* body] forms
        stepped (lfor binding (variables bindings) :if (> (len binding) 2) binding))
  (leavable
    `(let ~(Expression (gfor binding bindings (cut binding 2)))
       (_do* [] [~@ending]
         ~@body
         (let ~(Expression (gfor [name _ step] stepped `(~(next-value name) ~step)))
           (setf ~@(gfor [name #* _] stepped  part [name (next-value name)]  part)))))))

(defn next-value [name]
  (Symbol f"_next-{name}"))

(defmacro _leave [[value 'nil]]
  `(raise (_lisp.Leave ~value)))

;;; Data

(defmacro lisp-quote [form]
  "`form` as Lisp data, unevaluated: '(1 . 2) is a pair, and '(1 2) a list."
  `(_lisp.as-data (_hy_quote ~form)))

(defmacro list [#* items]
  "Lisp's list of `items`; but of one Python iterable, such as (range 3), Python's list."
  `(_lisp.either-list ~@items))

(defmacro time [form]
  "Run `form`, and say how long it took."
  (setv start (hy.gensym) value (hy.gensym))
  `(let [~start (hy.I.time.perf-counter) ~value ~form]
     (_output.report-time ~start)
     ~value))

(defmacro doc [name]
  "Show how to call `name`, and what it does."
  `(_manual.doc (_hy_quote ~name)))

(defmacro source [name]
  "Show the definition of `name`."
  `(_manual.source (_hy_quote ~name)))
