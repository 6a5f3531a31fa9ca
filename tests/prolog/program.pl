% What a student might write, to be asked the queries in answers.txt.
:- use_module(library(apply)).
:- dynamic seen/1, counter/1.
:- discontiguous parent/2.
:- initialization((ready(X), assertz(seen(X)))).

parent(tom, bob).  parent(tom, liz).  parent(bob, ann).
ready(yes).
parent(bob, pat).  parent(pat, jim).
ancestor(X, Y) :- parent(X, Y).
ancestor(X, Y) :- parent(X, Z), ancestor(Z, Y).

fact(0, 1).
fact(N, F) :- N > 0, M is N - 1, fact(M, G), F is N * G.

len([], 0).
len([_|T], N) :- len(T, M), N is M + 1.

max(X, Y, X) :- X >= Y, !.
max(_, Y, Y).

sign(X, S) :- ( X < 0 -> S = negative ; X =:= 0 -> S = zero ; S = positive ).

qsort([], []).
qsort([H|T], S) :- split(T, H, L, G), qsort(L, SL), qsort(G, SG), append(SL, [H|SG], S).
split([], _, [], []).
split([X|T], P, [X|L], G) :- X =< P, !, split(T, P, L, G).
split([X|T], P, L, [X|G]) :- split(T, P, L, G).

queens(N, Qs) :- numlist(1, N, Ns), place(Ns, [], Qs).
place([], Qs, Qs).
place(Ns, Placed, Qs) :- select(Q, Ns, Rest), \+ attacks(Q, Placed), place(Rest, [Q|Placed], Qs).
attacks(Q, Placed) :- nth1(D, Placed, P), abs(Q - P) =:= D.

counter(0).
next(N) :- retract(counter(M)), N is M + 1, assertz(counter(N)).

/* A program may have its own version of a library predicate. */
last(mine, mine).
double(X, Y) :- Y is 2 * X.
run(G) :- G.
'odd name'('caf\u00e9', "text", 0'a, age=10-20).
