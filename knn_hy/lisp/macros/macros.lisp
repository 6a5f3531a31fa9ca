;;;; The standard macros that are plainest in Lisp. A name with a % is the library's own helper.

;;; Definitions

(defmacro defun (name parameters &body body)
  "Define a function."
  `(%defun ',name (%named-lambda ,name ,parameters ,@body) ',parameters ,(%docstring body)))

(defmacro defvar (name &optional (value nil has-value) documentation)
  "Define a special variable, and give it `value` unless it has one."
  (if has-value
      `(%defvar ',name (%lambda () ,value) ,documentation)
      `(%special ',name)))

(defmacro defparameter (name value &optional documentation)
  "Define a special variable, and give it `value`."
  `(progn (%special ',name ,documentation) (setq ,name ,value) ',name))

(defmacro defconstant (name value &optional documentation)
  "Define a variable that cannot change."
  `(%defconstant ',name ,value ,documentation))

(defmacro declaim (&rest declarations)
  "Make variables special everywhere. Other declarations change nothing."
  `(progn ,@(mapcan (lambda (declaration)
                      (if (eq (car declaration) 'special)
                          (mapcar (lambda (name) `(%special ',name)) (cdr declaration))))
                    declarations)
          nil))

;;; Choices

(defmacro when (test &body body)
  "Run `body` unless `test` is NIL."
  `(if ,test ,(if (cdr body) `(progn ,@body) (car body))))

(defmacro unless (test &body body)
  "Run `body` if `test` is NIL."
  `(if ,test nil ,(if (cdr body) `(progn ,@body) (car body))))

(defmacro and (&rest forms)
  "NIL at the first of `forms` that is NIL, or else the value of the last."
  (if (cdr forms)
      `(if ,(car forms) (and ,@(cdr forms)))
      (if forms (car forms) t)))

(defmacro or (&rest forms)
  "The value of the first of `forms` that is not NIL."
  (if (cdr forms)
      (let ((value (gensym)))
        `(let ((,value ,(car forms)))
           (if ,value ,value (or ,@(cdr forms)))))
      (car forms)))

(defmacro cond (&rest clauses)
  "Run the first clause (test forms...) whose test is not NIL."
  (if clauses
      (destructuring-bind (test &rest body) (car clauses)
        (if body
            `(if ,test (progn ,@body) (cond ,@(cdr clauses)))
            `(or ,test (cond ,@(cdr clauses)))))))

(defmacro case (key &body clauses)
  "Run the first clause (keys forms...) that has `key` among its keys, or is `otherwise`."
  (assert (notany (lambda (clause) (member (car clause) '(t otherwise))) (butlast clauses))
          () "the clause for T or OTHERWISE must come last")
  (let ((value (gensym)))
    `(let ((,value ,key))
       (cond ,@(mapcar (lambda (clause)
                         (destructuring-bind (keys &rest body) clause
                           (list (cond ((member keys '(t otherwise)) t)
                                       ((listp keys) `(member ,value ',keys))
                                       (t `(eql ,value ',keys)))
                                 `(progn ,@body))))
                       clauses)))))

(defmacro ecase (key &body clauses)
  "As `case`, but it is an error if no clause has `key`."
  (let ((value (gensym))
        (clauses (mapcar (lambda (clause)
                           (if (listp (car clause)) clause `((,(car clause)) ,@(cdr clause))))
                         clauses)))
    `(let ((,value ,key))
       (case ,value
         ,@clauses
         (t (%fell-through ,value ',(apply #'append (mapcar #'car clauses))))))))

;;; Order and values

(defmacro prog1 (first &body body)
  "Run all the forms, and return the value of the `first`."
  (let ((value (gensym)))
    `(let ((,value ,first)) ,@body ,value)))

(defmacro psetq (&rest pairs)
  "As `setq`, but all the values are found before any is assigned."
  (cond ((cddr pairs) `(progn (setq ,(car pairs) (prog1 ,(cadr pairs) (psetq ,@(cddr pairs)))) nil))
        (t `(progn (setq ,@pairs) nil))))

(defmacro multiple-value-bind (variables form &body body)
  "Run `body` with `variables` bound to the values of `form`."
  (let ((values (gensym)) (index -1))
    `(let ((,values (multiple-value-list ,form)))
       (let ,(mapcar (lambda (variable) `(,variable (nth ,(setq index (1+ index)) ,values)))
                     variables)
         ,@body))))

(defmacro nth-value (index form)
  "Value number `index` of `form`, counting from 0."
  `(nth ,index (multiple-value-list ,form)))

;;; Loops

(defmacro return (&optional value)
  "Leave the nearest loop, with `value`."
  `(return-from nil ,value))

(defmacro %do (let setq variables end result body)
  "What `do` and `do*` share."
  (let ((variables (mapcar (lambda (v) (if (consp v) v (list v))) variables)))
    `(block nil
       (,let ,(mapcar (lambda (v) (destructuring-bind (name &optional start step) v (list name start)))
                      variables)
         ,@(%declarations body)
         (%repeat (if ,end (%stop))
                  ,@(%statements body)
                  (,setq ,@(mapcan (lambda (v) (if (cddr v) (list (car v) (caddr v)))) variables)))
         ,@result))))

(defmacro do (variables (end &rest result) &body body)
  "Run `body` until `end`, stepping each (variable start step) together. Then run `result`."
  `(%do let psetq ,variables ,end ,result ,body))

(defmacro do* (variables (end &rest result) &body body)
  "As `do`, but the variables are bound and stepped one after another."
  `(%do let* setq ,variables ,end ,result ,body))

(defmacro dotimes ((variable count &optional result) &body body)
  "Run `body` with `variable` from 0 up to but not including `count`."
  (let ((limit (gensym)))
    `(do ((,variable 0 (1+ ,variable)) (,limit (%integer ,count)))
         ((>= ,variable ,limit) ,result)
       ,@body)))

(defmacro dolist ((variable list &optional (result nil has-result)) &body body)
  "Run `body` with `variable` bound to each item of `list`."
  (let ((rest (gensym)))
    `(block nil
       (let ((,rest (%list ,list)))
         (%repeat (if (endp ,rest) (%stop))
                  (let ((,variable (car ,rest)))
                    ,@(%declarations body)
                    (setq ,rest (cdr ,rest))
                    ,@(%statements body))))
       ,(if has-result `(let ((,variable nil)) ,@(%declarations body) ,result)))))

;;; Errors

(defmacro handler-case (form &rest clauses)
  "The values of `form` or, if it fails, of the first clause (type (condition) forms...) that fits."
  (let ((condition (gensym)))
    `(%on-error ,form ,condition
       (cond ,@(mapcar (lambda (clause)
                         (destructuring-bind (type (&optional (name (gensym))) &rest body) clause
                           `((typep ,condition ',type) (let ((,name ,condition)) ,@body))))
                       clauses)
             (t (error ,condition))))))

(defmacro ignore-errors (&body body)
  "The values of `body` or, if it fails, NIL and the condition."
  `(handler-case (progn ,@body)
     (error (condition) (values nil condition))))

(defmacro assert (test &optional places (control nil has-message) &rest arguments)
  "Signal an error if `test` is NIL."
  `(unless ,test
     ,(if has-message `(error ,control ,@arguments) `(%assertion-failed ',test))))

;;; Streams

(defmacro with-open-file ((stream file &rest options) &body body)
  "Run `body` with `stream` reading `file` or, with :direction :output, writing it."
  `(%call-with-stream (%open ,file ,@options) (%lambda (,stream) ,@body)))

(defmacro with-output-to-string ((stream) &body body)
  "A string of what `body` writes to `stream`."
  (let ((output (gensym)))
    `(let ((,output (%string-output)))
       (let ((,stream ,output)) ,@body)
       (%output-text ,output))))

;;; Watching

(defmacro time (form)
  "The values of `form`, and a note of how long it took."
  `(%time (%lambda () ,form)))

(defmacro trace (&rest names)
  "Print each call of the functions with these `names`, and what it returns."
  `(%trace ',names))

(defmacro untrace (&rest names)
  "Stop tracing the functions with these `names`, or all functions."
  `(%untrace ',names))
