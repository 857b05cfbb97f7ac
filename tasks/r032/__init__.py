"""R032: the manipulation check before the distillation run."""
