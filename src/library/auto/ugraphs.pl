% Directed graphs without weights. A graph is a list of Vertex-Neighbours pairs
% in the order of the vertices, and each list of neighbours is an ordered set.

:- module(ugraphs,
          [ vertices_edges_to_ugraph/3, vertices/2, edges/2,
            neighbours/3, neighbors/3, add_vertices/3, del_vertices/3,
            add_edges/3, del_edges/3, ugraph_union/3, transpose_ugraph/2,
            complement/2, compose/3, transitive_closure/2, reachable/3,
            top_sort/2, top_sort/3, connect_ugraph/3
          ]).

%!  vertices_edges_to_ugraph(+Vertices, +Edges, -Graph)
%   Graph has the From-To pairs in Edges, their ends, and Vertices.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    pairs_keys_values(Sorted, Froms, Tos),
    once(append([Vertices, Froms, Tos], Ends)),
    sort(Ends, All),
    group_pairs_by_key(Sorted, Groups),
    maplist(isolated, All, Bare),
    ugraph_union(Bare, Groups, Graph).

isolated(Vertex, Vertex-[]).

%!  vertices(+Graph, -Vertices)
%   Vertices is the vertices of Graph, in order.
vertices(Graph, Vertices) :-
    once(pairs_keys(Graph, Vertices)).

%!  edges(+Graph, -Edges)
%   Edges is the edges of Graph as From-To pairs, in order.
edges(Graph, Edges) :-
    once(foldl(edges_from, Graph, Edges, [])).

edges_from(From-Tos, Edges, Rest) :-
    foldl(edge(From), Tos, Edges, Rest).

edge(From, To, [From-To|Rest], Rest).

%!  neighbours(+Vertex, +Graph, -Neighbours)
%!  neighbors(+Vertex, +Graph, -Neighbours)
%   Neighbours is the vertices that an edge from Vertex leads to.
neighbours(Vertex, [From-Tos|Graph], Neighbours) :-
    (   From == Vertex
    ->  Neighbours = Tos
    ;   neighbours(Vertex, Graph, Neighbours)
    ).

neighbors(Vertex, Graph, Neighbours) :-
    neighbours(Vertex, Graph, Neighbours).

%!  add_vertices(+Graph, +Vertices, -Larger)
%   Larger is Graph with Vertices in it.
add_vertices(Graph, Vertices, Larger) :-
    sort(Vertices, Sorted),
    maplist(isolated, Sorted, Extra),
    ugraph_union(Graph, Extra, Larger).

%!  add_edges(+Graph, +Edges, -Larger)
%   Larger is Graph with Edges, and their ends, in it.
add_edges(Graph, Edges, Larger) :-
    vertices_edges_to_ugraph([], Edges, Extra),
    ugraph_union(Graph, Extra, Larger).

%!  del_vertices(+Graph, +Vertices, -Smaller)
%   Smaller is Graph without Vertices and the edges that touch them.
del_vertices(Graph, Vertices, Smaller) :-
    sort(Vertices, Unwanted),
    vertices(Graph, _),
    convlist(row_without(Unwanted), Graph, Smaller).

row_without(Unwanted, From-Tos, From-Kept) :-
    \+ ord_memberchk(From, Unwanted),
    ord_subtract(Tos, Unwanted, Kept).

%!  del_edges(+Graph, +Edges, -Smaller)
%   Smaller is Graph without Edges. It keeps every vertex.
del_edges(Graph, Edges, Smaller) :-
    vertices(Graph, Vertices),
    edges(Graph, All),
    sort(Edges, Unwanted),
    pairs_keys(Unwanted, _),
    ord_subtract(All, Unwanted, Kept),
    vertices_edges_to_ugraph(Vertices, Kept, Smaller).

%!  ugraph_union(+Graph1, +Graph2, -Union)
%   Union has the vertices and edges of both graphs.
ugraph_union(Graph1, Graph2, Union) :-
    (   Graph2 = []
    ->  Union = Graph1
    ;   Graph1 = []
    ->  Union = Graph2
    ;   Graph1 = [V1-Tos1|Rest1],
        Graph2 = [V2-Tos2|Rest2],
        (   V1 == V2
        ->  ord_union(Tos1, Tos2, Tos),
            Union = [V1-Tos|Rest],
            ugraph_union(Rest1, Rest2, Rest)
        ;   V1 @< V2
        ->  Union = [V1-Tos1|Rest],
            ugraph_union(Rest1, Graph2, Rest)
        ;   Union = [V2-Tos2|Rest],
            ugraph_union(Graph1, Rest2, Rest)
        )
    ).

%!  transpose_ugraph(+Graph, -Transposed)
%   Transposed is Graph with every edge turned round.
transpose_ugraph(Graph, Transposed) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges),
    transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Transposed).

%!  complement(+Graph, -Complement)
%   Complement joins two different vertices exactly when Graph does not.
complement(Graph, Complement) :-
    vertices(Graph, Vertices),
    maplist(missing_edges(Vertices), Graph, Complement).

missing_edges(Vertices, From-Tos, From-Missing) :-
    ord_add_element(Tos, From, Excluded),
    ord_subtract(Vertices, Excluded, Missing).

%!  compose(+Graph1, +Graph2, -Composed)
%   An edge of Composed is an edge of Graph1 followed by one of Graph2.
compose(Graph1, Graph2, Composed) :-
    index(Graph2, Index),
    vertices(Graph1, _),
    maplist(second_step(Index), Graph1, Rows),
    vertices(Graph2, Vertices),
    add_vertices(Rows, Vertices, Composed).

% Fails if Graph is no list of pairs.
index(Graph, Index) :-
    vertices(Graph, _),
    list_to_assoc(Graph, Index).

second_step(Index, From-Tos, From-Ends) :-
    convlist(neighbours_in(Index), Tos, Lists),
    ord_union(Lists, Ends).

neighbours_in(Index, Vertex, Neighbours) :-
    get_assoc(Vertex, Index, Neighbours).

%!  transitive_closure(+Graph, -Closure)
%   Closure has an edge wherever Graph has a path.
transitive_closure(Graph, Closure) :-
    index(Graph, Index),
    maplist(closed_row(Index), Graph, Closure).

closed_row(Index, From-Tos, From-Reached) :-
    reached_from(Tos, Index, Reached).

%!  reachable(+Vertex, +Graph, -Vertices)
%   Vertices is Vertex and all that a path from it leads to.
reachable(Vertex, Graph, Vertices) :-
    index(Graph, Index),
    get_assoc(Vertex, Index, _),
    reached_from([Vertex], Index, Vertices).

reached_from(Starts, Index, Reached) :-
    empty_assoc(None),
    foldl(visit(Index), Starts, None, Seen),
    assoc_to_keys(Seen, Reached).

visit(Index, Vertex, Seen0, Seen) :-
    (   get_assoc(Vertex, Seen0, _)
    ->  Seen = Seen0
    ;   put_assoc(Vertex, Seen0, seen, Seen1),
        (   get_assoc(Vertex, Index, Tos)
        ->  foldl(visit(Index), Tos, Seen1, Seen)
        ;   Seen = Seen1
        )
    ).

%!  top_sort(+Graph, -Order)
%!  top_sort(+Graph, ?Tail, -Order)
%   Order lists the vertices so that every edge leads forwards.
%   It fails if Graph has a cycle. With Tail, Order ends in Tail.
top_sort(Graph, Order) :-
    top_sort(Graph, [], Order).

top_sort(Graph, Tail, Order) :-
    index(Graph, Index),
    transpose_ugraph(Graph, Transposed),
    convlist(isolated_vertex, Transposed, Ready),
    list_to_assoc(Transposed, Sources),
    map_assoc(length, Sources, Waiting),
    place(Ready, Index, Waiting, Placed),
    same_length(Placed, Graph),
    append(Placed, Tail, Order).

isolated_vertex(Vertex-[], Vertex).

% Waiting counts the edges into each vertex from those not yet placed.
place([], _, _, []).
place([Vertex|Ready0], Index, Waiting0, [Vertex|Placed]) :-
    get_assoc(Vertex, Index, Tos),
    foldl(release, Tos, Ready0-Waiting0, Ready-Waiting),
    place(Ready, Index, Waiting, Placed).

release(Vertex, Ready0-Waiting0, Ready-Waiting) :-
    get_assoc(Vertex, Waiting0, Before, Waiting, Now),
    Now is Before - 1,
    (   Now =:= 0
    ->  Ready = [Vertex|Ready0]
    ;   Ready = Ready0
    ).

%!  connect_ugraph(+Graph, -Start, -Connected)
%   Connected is Graph with a new first vertex, Start, joined to all the others.
connect_ugraph([], 0, []) :- !.
connect_ugraph([First-Tos|Rows], Start, [Start-Vertices, First-Tos|Rows]) :-
    vertices([First-Tos|Rows], Vertices),
    (   number(First)
    ->  Start is First - 1
    ;   Start = 0
    ).
