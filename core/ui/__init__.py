"""The dashboard's shell, state and shared widgets. Only this package and pages/ use Streamlit."""
