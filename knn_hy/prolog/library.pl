% The predicates that are best said in Prolog.
%
% A program may define its own append/3 or member/2. So each of these calls only itself, the
% standard's built-ins, which cannot be redefined, and helpers whose names start with $.

\+ Goal :- call(Goal), !, fail.
\+ _.
not(Goal) :- \+ Goal.
once(Goal) :- call(Goal), !.
ignore(Goal) :- ( call(Goal) -> true ; true ).
forall(Condition, Action) :- \+ (call(Condition), \+ Action).
X \= Y :- \+ X = Y.

% The rest of the list goes first, so that no choice is left after the last item.
member(X, [Item|Rest]) :- '$member'(Rest, Item, X).
'$member'(_, X, X).
'$member'([Item|Rest], _, X) :- '$member'(Rest, Item, X).

memberchk(X, List) :-
    (   List = [Item|Rest], '$member'(Rest, Item, X)
    ->  true
    ;   '$must_be'(list, List), fail
    ).

append([], List, List).
append([X|Front], Back, [X|Whole]) :- append(Front, Back, Whole).

select(X, [Item|Rest], Others) :- '$select'(Rest, Item, X, Others).
'$select'(Rest, X, X, Rest).
'$select'([Next|Rest], Item, X, [Item|Others]) :- '$select'(Rest, Next, X, Others).

last([Item|Rest], Last) :- '$last'(Rest, Item, Last).
'$last'([], Last, Last).
'$last'([Item|Rest], _, Last) :- '$last'(Rest, Item, Last).

% The second argument counts the items off, so that it also ends when run backwards.
reverse(List, Reversed) :- '$reverse'(List, Reversed, [], Reversed).
'$reverse'([], [], Reversed, Reversed).
'$reverse'([X|Rest], [_|Count], Done, Reversed) :- '$reverse'(Rest, Count, [X|Done], Reversed).

nth0(Index, List, X) :- '$nth'(0, Index, List, X).
nth1(Index, List, X) :- '$nth'(1, Index, List, X).
'$nth'(Base, Index, List, X) :-
    (   var(Index)
    ->  List = [Item|Rest], '$numbered'(Rest, Item, Base, Index, X)
    ;   '$must_be'(integer, Index), Index >= Base, Skip is Index - Base, '$skip'(List, Skip, X)
    ).
'$numbered'(_, X, Index, Index, X).
'$numbered'([Item|Rest], _, N, Index, X) :- M is N + 1, '$numbered'(Rest, Item, M, Index, X).
'$skip'([Item|Rest], N, X) :- ( N =:= 0 -> X = Item ; M is N - 1, '$skip'(Rest, M, X) ).

numlist(Low, High, List) :-
    '$must_be'(integer, Low), '$must_be'(integer, High), Low =< High,
    findall(N, '$between'(Low, High, N), List).

sum_list(List, Sum) :- '$fold'(List, +, 0, Sum).
max_list([First|Rest], Max) :- '$fold'(Rest, max, First, Max).
min_list([First|Rest], Min) :- '$fold'(Rest, min, First, Min).
'$fold'([], _, Result, Result).
'$fold'([X|Rest], Function, SoFar, Result) :-
    Step =.. [Function, SoFar, X], Next is Step, '$fold'(Rest, Function, Next, Result).

maplist(Goal, Xs) :- '$map'(Xs, Goal).
'$map'([], _).
'$map'([X|Xs], Goal) :- call(Goal, X), '$map'(Xs, Goal).

maplist(Goal, Xs, Ys) :- '$map'(Xs, Ys, Goal).
'$map'([], [], _).
'$map'([X|Xs], [Y|Ys], Goal) :- call(Goal, X, Y), '$map'(Xs, Ys, Goal).
