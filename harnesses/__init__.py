"""What wraps the model: context harnesses, control harnesses and the updaters that change them."""
