"SBCL's random numbers, and the article's way of drawing training rows."

(import random [Random]
        knn-hy.errors [InputError]
        knn-hy.port.lisp [aref length make-array map])

(setv SBCL-SEED 5489)

(defclass RandomState []
  "The Mersenne Twister as a fresh SBCL starts it, or from another `seed`."

  (defn __init__ [self [seed SBCL-SEED]]
    (setv self.twister (Random))
    (.restart self seed))

  (defn restart [self [seed SBCL-SEED]]
    "Go back to the start of the stream. Python seeds its own twister another way."
    (setv words [(% seed (** 2 32))])
    (for [index (range 1 624)]
      (setv previous (get words -1))
      (.append words (% (+ (* 1812433253 (^ previous (>> previous 30))) index) (** 2 32))))
    (.setstate self.twister #(3 #(#* words 624) None)))

  (defn bits [self count]
    "The low `count` bits of as many 32-bit words as that takes."
    (setv number 0)
    (for [_ (range 0 count 32)]
      (setv number (| (<< number 32) (.getrandbits self.twister 32))))
    (% number (** 2 count)))

  (defn random [self limit]
    "A number from 0 up to but not including `limit`: whole if `limit` is."
    (when (not (and (isinstance limit #(int float)) (> limit 0)))
      (raise (InputError f"random needs a limit above 0, not {limit !r}")))
    (when (isinstance limit float)
      (setv high (>> (.bits self 31) 11))
      (return (* limit (/ (| (<< high 32) (.bits self 32)) (** 2 52)))))
    (while True
      (setv number (.bits self (.bit-length (- limit 1))))
      (when (< number limit)
        (return number)))))

(defn sample [data size random]
  "`size` rows drawn from `data` by `random`, with replacement."
  (let [N (length data)]
    (map 'vector (fn [x] (aref data (random N))) (make-array size))))
