"The shell's own macros for Hy. `commands.py` has the same for Lisp."

(import hy.models [Expression])

(defmacro time [form]
  "The value of `form`, and a note of how long it took."
  `(with [(hy.I.knn-hy/lisp/library/inspecting.timing)] ~form))

(defn _name [form]
  (.lstrip (hy.repr form) "'"))

(defmacro doc [name]
  "How to call `name`, and what it does."
  `(_shell-doc ~(_name name)))

(defmacro source [name]
  "The definition of `name`, which you can paste back and change."
  `(_shell-source ~(_name name)))

(defmacro why [call]
  "Show the vote behind a call of `classify`, `knn` or `knnw`."
  (setv [name #* arguments] (if (and (isinstance call Expression) call) call [call]))
  `(_shell-why ~(_name name) ~@arguments))
