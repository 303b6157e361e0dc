part: a
