#@ load("@ytt:data", "data")
#@ load("@ytt:json", "json")

#@ def fib(n):
#@   return n if n < 2 else fib(n - 1) + fib(n - 2)
#@ end
---
results: #@ [fib(int(n)) for n in json.decode(data.read("inputs.json"))]
