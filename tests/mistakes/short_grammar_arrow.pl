noun -> [dog].
