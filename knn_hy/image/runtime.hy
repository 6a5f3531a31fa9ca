"What the expansions of forms.hy call when they run."

(import builtins [range]
        collections.abc [Iterable]
        contextlib [contextmanager]
        sys
        hy.models [Expression Float Integer String Symbol Tuple]
        knn-hy.lisp.values [Cons NIL Nil Vector Word linked]
        knn-hy.port.lisp [list-of package])

(defclass Leave [Exception]
  "Carries the value of a `return` out of its loop.")

(defn as-data [form]
  "The Lisp value that the quoted `form` spells."
  (cond (isinstance form Expression)
          (if (and (> (len form) 2) (= (get form -2) '.))
              (linked (map as-data (cut form -2)) (as-data (get form -1)))
              (linked (map as-data form)))
        (isinstance form Tuple) (Vector (map as-data form))
        (isinstance form Integer) (int form)
        (isinstance form Float) (float form)
        (isinstance form String) (str form)
        (= form 'nil) NIL
        (= form 't) True
        True form))

(defn as-code [value]
  "The Hy form that the Lisp `value` spells."
  (cond (isinstance value Cons) (Expression (map as-code value))
        (is value NIL) 'nil
        (isinstance value Vector) (Tuple (map as-code value))
        (is (type value) Expression) (.replace (Expression (map as-code value)) value False)
        True value))

(defn define [name compute [always False]]
  "Do the work of `defvar`, with `compute` giving the value."
  (setv names (.get package)
        key (hy.mangle name)
        preloaded (get names "_preloaded"))
  ;; The preloaded variables give way once, so that a first defvar acts as in a fresh Lisp.
  (setv fresh (and (in key preloaded) (is (.get names key) (get preloaded key))))
  (when (and fresh (= key "train"))
    (.restart (get names "_random_state")))
  (if (or always fresh (not-in key names) (callable (get names key)))
      (setv (get names key) (compute))
      (print f"; {name} keeps its value, as defvar promises. Change it with setf." :file sys.stderr))
  (.pop preloaded key None)
  (.add (get names "_specials") name)
  name)

(defn [contextmanager] rebound [name value]
  "Give the global `name` another `value` for a while."
  (setv names (.get package)
        key (hy.mangle name)
        [previous (get names key)] [(get names key) value])
  (try (yield)
       (finally (setv (get names key) previous))))

(defn either-list [#* items]
  "Python's `list` of one Python iterable, or of nothing. Otherwise Lisp's."
  (if (and (< (len items) 2)
           (all (gfor item items
                      (and (isinstance item Iterable)
                           (not (isinstance item #(Cons Nil Symbol Word)))))))
      (list #* items)
      (linked items)))

(defn all-different [#* numbers]
  (= (len (set numbers)) (len numbers)))

(defn round-quotient [number [divisor 1]]
  (round (/ number divisor)))
