"The near neighbours of the article's words: what a student is likely to try next."

(import builtins
        math [cos exp log pi sin]
        numbers [Number]
        hy.models [Symbol]
        knn-hy.errors [InputError]
        knn-hy.port [lisp]
        knn-hy.lisp.values [Cons Vector equal is-nil linked]
        knn-hy.port.lisp [aref as-function as-list car cdr cons eql like nil null sort])

;;; Lists

(defn cadr [items] "The second of `items`." (car (cdr items)))
(defn cdar [items] "The `cdr` of the first of `items`." (cdr (car items)))
(defn cddr [items] "`items` from the third on." (cdr (cdr items)))
(defn caddr [items] "The third of `items`." (car (cddr items)))

(setv first car  second cadr  third caddr  rest cdr
      elt aref  svref aref
      eq eql  equalp equal
      stable-sort sort)

(defn nthcdr [count items]
  "`items`, less the first `count`."
  (for [_ (range count)]
    (setv items (cdr items)))
  items)

(defn nth [index items]
  "Item `index` of the list `items`, counting from 0."
  (car (nthcdr index items)))

(defn last [items [count 1]]
  "The list of the last `count` of `items`."
  (nthcdr (- (len (as-list items)) count) (as-list items)))

(defn append [#* lists]
  "The items of all `lists`, in one list."
  (if lists
      (linked (gfor items (cut lists -1) item (as-list items) item) (cdr (cons nil (get lists -1))))
      nil))

(defn acons [key value pairs]
  "`pairs` with (key . value) in front."
  (cons (cons key value) pairs))

(defn member [item items * [test eql] [key None]]
  "The rest of `items` from the first that is `item`, or `nil`."
  (setv index (position item items :test test :key key))
  (if (is index nil) nil (nthcdr index (as-list items))))

;;; Functions

(defn identity [value] "`value` itself." value)

(defn funcall [function / #* arguments #** keywords]
  "Call `function` with `arguments`."
  ((as-function function) #* arguments #** keywords))

(defn apply [function #* arguments]
  "Call `function` with `arguments`, the last of which is a list of more."
  (funcall function #* (cut arguments -1) #* (get arguments -1)))

(defn map [#* arguments #** options]
  "Lisp's (map 'vector f xs), with 'vector, 'list or nil first. Otherwise Python's (map f xs)."
  (if (and arguments (or (isinstance (get arguments 0) Symbol) (is (get arguments 0) nil)))
      (lisp.map #* arguments)
      (builtins.map #* arguments #** options)))

(defn mapcar [function #* lists]
  "The list of `function` applied across `lists`."
  (lisp.map 'list function #* lists))

(defn mapc [function #* lists]
  "Apply `function` across `lists` for its effects, and return the first list."
  (lisp.map nil function #* lists)
  (get lists 0))

(defn every [function #* sequences]
  "Whether `function` is true all across `sequences`."
  (all (builtins.map (as-function function) #* sequences)))

(defn some [function #* sequences]
  "The first true value of `function` across `sequences`, or `nil`."
  (next (filter None (builtins.map (as-function function) #* sequences)) nil))

;;; Sequences

(defn vector [#* items] "A vector of `items`." (Vector items))
(defn reverse [sequence] "`sequence` backwards." (like sequence (reversed [#* sequence])))
(defn copy-seq [sequence] "A copy of `sequence`." (like sequence sequence))

(setv nreverse reverse  copy-list copy-seq)

(defn subseq [sequence start [end nil]]
  "The items of `sequence` from `start` up to but not including `end`."
  (setv end (if (is-nil end) (len sequence) end))
  (when (not (<= 0 start end (len sequence)))
    (raise (InputError f"{start} to {end} is outside a sequence of length {(len sequence)}")))
  (like sequence (cut [#* sequence] start end)))

(defn coerce [value kind]
  "`value` as a 'list, a 'vector or a 'float."
  (if (.endswith kind "float") (float value) (lisp.map kind identity value)))

(defn concatenate [kind #* sequences]
  "The items of all `sequences`, in one 'list or 'vector."
  (lisp.map kind identity (gfor sequence sequences item sequence item)))

(defn _tester [function key]
  (setv function (as-function function)
        key (as-function (or key identity)))
  (fn [item] (function (key item))))

(defn _same-as [item test]
  (setv test (as-function test))
  (fn [other] (test item other)))

(defn remove-if-not [function sequence * [key None]]
  "The items of `sequence` for which `function` is true."
  (like sequence (filter (_tester function key) sequence)))

(defn remove-if [function sequence * [key None]]
  "The items of `sequence` for which `function` is false."
  (like sequence (hy.I.itertools.filterfalse (_tester function key) sequence)))

(defn count-if [function sequence * [key None]]
  "For how many items of `sequence` `function` is true."
  (len (remove-if-not function sequence :key key)))

(defn find-if [function sequence * [key None]]
  "The first item of `sequence` for which `function` is true, or `nil`."
  (next (filter (_tester function key) sequence) nil))

(defn remove [item sequence * [test eql] [key None]]
  "`sequence` without `item`."
  (remove-if (_same-as item test) sequence :key key))

(defn count [item sequence * [test eql] [key None]]
  "How often `item` is in `sequence`."
  (count-if (_same-as item test) sequence :key key))

(defn find [item sequence * [test eql] [key None]]
  "The first match for `item` in `sequence`, or `nil`."
  (find-if (_same-as item test) sequence :key key))

(defn position [item sequence * [test eql] [key None]]
  "The index of `item` in `sequence`, or `nil`. Index 0 is false here, so test with `null`."
  (setv matches (_tester (_same-as item test) key))
  (next (gfor [index other] (enumerate sequence) :if (matches other) index) nil))

(defn remove-duplicates [sequence * [test eql] [key None]]
  "`sequence`, less each item that a later one matches."
  (setv test (as-function test)
        keys (lfor item sequence (funcall (or key identity) item)))
  (like sequence (gfor [index item] (enumerate sequence)
                       :if (not (any (gfor later (range (+ index 1) (len keys))
                                           (test (get keys index) (get keys later)))))
                       item)))

;;; Predicates

(defn consp [value] "Whether `value` is a pair." (isinstance value Cons))
(defn atom [value] "Whether `value` is not a pair." (not (consp value)))
(defn listp [value] "Whether `value` is a pair or `nil`." (or (consp value) (null value)))
(defn numberp [value]
  "Whether `value` is a number."
  (and (isinstance value Number) (not (isinstance value bool))))
(defn zerop [number] "Whether `number` is 0." (= number 0))
(defn plusp [number] "Whether `number` is above 0." (> number 0))
(defn minusp [number] "Whether `number` is below 0." (< number 0))
(defn evenp [number] "Whether `number` is even." (= (% number 2) 0))
(defn oddp [number] "Whether `number` is odd." (= (% number 2) 1))

;;; Numbers

(defn _for-one-number-too [choose]
  "Python's `max` or `min`, which takes a single argument for an iterable."
  ((hy.I.functools.wraps choose)
    (fn [#* values #** options]
      (if (and (= (len values) 1) (numberp (get values 0)))
          (get values 0)
          (choose #* values #** options)))))

(setv max (_for-one-number-too builtins.max)
      min (_for-one-number-too builtins.min))

(defn 1+ [number] "One more than `number`." (+ number 1))
(defn mod [number divisor] "What is left of `number` after `floor`." (% number divisor))
(defn floor [number [divisor 1]] "The quotient, rounded down." (int (// number divisor)))
(defn ceiling [number [divisor 1]] "The quotient, rounded up." (- (floor (- number) divisor)))
(defn truncate [number [divisor 1]] "The quotient, rounded to 0." (int (/ number divisor)))

(export :objects [1+ acons append apply atom caddr cadr cdar cddr ceiling coerce concatenate consp
                  copy-list copy-seq cos count count-if elt eq equalp evenp every exp find find-if
                  first floor funcall identity last listp log map mapc mapcar max member min
                  minusp mod nreverse nth nthcdr numberp oddp pi plusp position remove
                  remove-duplicates remove-if remove-if-not rest reverse second sin some
                  stable-sort subseq svref third truncate vector zerop])
