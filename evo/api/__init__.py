"""The jobs that the commands do, as the functions that `evo` exports."""
