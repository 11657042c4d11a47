predicates
    likes(symbol, symbol)
clauses
    likes(ann, tea).
