"What the macros in forms.hy need at compile time: telling Lisp from Hy, and Lisp's scope rules."

(import hy.models [Expression Symbol]
        knn-hy.errors [InputError]
        knn-hy.image.reader [parts])

(defn is-list [form]
  "Whether `form` is written in parentheses. Hy reads a.b as (. a b), which is not."
  (and (isinstance form Expression) (not (starts-with form '.))))

(defn starts-with [form #* words]
  (and (isinstance form Expression) (> (len form) 0) (in (get form 0) words)))

(defn rewrite [form change]
  "`form` with `change` applied to all its parts, inside out. Quoted data is left alone."
  (when (starts-with form 'quote 'quasiquote)
    (return (change form)))
  (change (if (isinstance form #(Expression hy.models.List hy.models.Tuple))
              (.replace ((type form) (gfor item form (rewrite item change))) form :recursive False)
              form)))

(defn with-head [form head]
  (.replace (Expression [head #* (cut form 1 None)]) form))

;;; Shapes

(defn is-lisp-do [forms]
  "Whether `forms` open with a list of (variable first next), then an (end-test result)."
  (and (> (len forms) 1)
       (all (map is-list (cut forms 2)))
       (all (gfor binding (get forms 0)
                  (and (is-list binding)
                       (<= 1 (len binding) 3)
                       (isinstance (get binding 0) Symbol)
                       (!= (get binding 0) 'fn))))
       (> (len (get forms 1)) 0)
       (or (is-list (get forms 1 0))
           (in (get forms 1 0) (lfor binding (get forms 0) (get binding 0))))))

(defn is-lisp-cond [clauses]
  "Whether `clauses` are each (test body), rather than Hy's tests and results in turn."
  (and (all (gfor clause clauses (and (is-list clause) clause)))
       (any (gfor [test #* _] clauses (or (is-list test) (= test 't))))))

(defn variables [bindings]
  "Lisp `bindings`, each a name or (name value step), as [name value step-if-any]."
  (lfor binding (if (= bindings 'nil) [] bindings)
        (cond (isinstance binding Symbol) [binding 'nil]
              (not (and (is-list binding) binding (isinstance (get binding 0) Symbol)))
                (raise (InputError "each binding should be a name or (name value)"))
              (= (len binding) 1) [#* binding 'nil]
              True (list binding))))

;;; Bodies

;; Words of both languages. Inside a Lisp-shaped form they take their Lisp meaning.
(setv LISP-MEANINGS {'/= '_lisp.all-different
                     'list '_lisp.list-of
                     'round '_lisp.round-quotient
                     'when '_when})

(defn lisp-body [names body]
  "`body` as the inside of a Lisp form that binds `names`, each marked as lexical."
  (defn change [form]
    (cond (and (isinstance form Symbol) (in form names))
            (let [marked (.replace (Symbol form) form)]
              (setv marked.lexical True)
              marked)
          (starts-with form #* LISP-MEANINGS) (with-head form (get LISP-MEANINGS (get form 0)))
          (and (starts-with form 'print) (= (len form) 2)) (with-head form '_output.print)
          True form))
  (or (lfor form body (rewrite form change)) ['nil]))

(defn is-lexical [name]
  (hasattr name "lexical"))

(defn assigned [body]
  "The variables that Lisp's assignments in `body` change."
  (lfor form (parts (Expression body))
        place (cond (starts-with form 'setf 'setq) (cut form 1 None 2)
                    (starts-with form 'incf 'decf 'pop) (cut form 1 2)
                    (starts-with form 'push) (cut form 2 3)
                    True [])
        :if (isinstance place Symbol)
        place))

(defn function-parts [lambda-list body]
  "The parameters and body of the Hy function for a Lisp one."
  (when (not (or (is-list lambda-list) (= lambda-list 'nil)))
    (raise (InputError "defun and lambda take (parameters); defn and fn take [parameters]")))
  (setv parameters [] names [] section None preamble [])
  (for [[name default] (variables lambda-list)]
    (when (in name '[&optional &rest &key])
      (setv section name)
      (.extend parameters (if (= name '&key) ['*] []))
      (continue))
    (.append names name)
    (.append parameters (cond (is section None) name
                              (= section '&rest) `(unpack-iterable ~name)
                              True `[~name ...]))
    (cond (= section '&rest) (.append preamble `(setv ~name (_lisp.linked ~name)))
          ;; Lisp works a default out at each call; Python would do it once.
          section (.append preamble `(when (is ~name ...) (setv ~name ~default)))))
  ;; Python would make each assigned variable local. Lisp assigns the one that is in scope.
  (setv scopes (dfor name (assigned body)
                     :if (not-in name names)
                     name (if (is-lexical name) 'nonlocal 'global))
        documented (and (> (len body) 1) (isinstance (get body 0) hy.models.String)))
  [`[~@parameters]
   #* (cut body (int documented))
   #* (gfor [name scope] (.items scopes) `(~scope ~name))
   #* preamble
   #* (lisp-body names (cut body (int documented) None))])

(defn leavable [loop]
  "`loop`, in which `return` leaves the loop rather than the function around it."
  (setv signal (hy.gensym)
        inside (rewrite loop (fn [form]
                               (if (starts-with form 'return) (with-head form '_leave) form))))
  (if (in '_leave (parts inside))
      `(try ~inside (except [~signal _lisp.Leave] (. ~signal args [0])))
      loop))

(defn lisp-loop [macro head body]
  "A call of the port's `macro`, which takes [variable ...] where Lisp has (variable ...)."
  (when (not (is-list head))
    (return `(~macro ~head ~@body)))
  (setv [variable source #* result] head)
  (leavable `(~macro [~variable ~@(lisp-body [] [source]) ~@(cut (lisp-body [variable] result) 1)]
                     ~@(lisp-body [variable] body))))
