% The lab's procedures, written independently of the port, for SWI-Prolog.

dist(X, Y, D) :- aggregate_all(count, (member(Pair, X), \+ memberchk(Pair, Y)), D).

neighbors(Examples, X, K, Nearest) :-
    findall(D-C, (member(example(_, C, Y), Examples), dist(X, Y, D)), All),
    keysort(All, Sorted),
    length(Nearest, K),
    append(Nearest, _, Sorted).

tally(Weighted, Votes) :-
    pairs_values(Weighted, All),
    list_to_set(All, Classes),
    findall(V-C, (member(C, Classes), aggregate_all(sum(W), member(W-C, Weighted), V)), Votes).

sum(Nearest, Votes) :- findall(1-C, member(_-C, Nearest), Ones), tally(Ones, Votes).

sumw(Nearest, Votes) :-
    (   findall(1-C, member(0-C, Nearest), Weighted), Weighted \== []
    ->  true
    ;   findall(W-C, (member(D-C, Nearest), W is 1 rdiv (D * D)), Weighted)
    ),
    tally(Weighted, Votes).

winner(Votes, Class) :- sort(1, @>=, Votes, [_-Class|_]).

report(Examples, X, K) :-
    neighbors(Examples, X, K, Nearest),
    sum(Nearest, Counts), winner(Counts, Plain),
    sumw(Nearest, Weights), winner(Weights, Weighted),
    findall(F-C, (member(W-C, Weights), F is float(W)), Floats),
    print([Nearest, Counts, Floats, Plain, Weighted]), nl.

main :- forall(case(Examples, X, K), report(Examples, X, K)).
