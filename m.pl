:- module(m, [op(700, xfx, ~>), rule/1]).
             :- op(700, xfx, <~), op(200, xfy, user:(&)).
             rule(a <~ b).