# The shipped tasks as they are: what `pegwright train` does without a recipe.
policies:
  pick: {}
  align: {}
  insert: {}
