"""What is needed only for journals of earlier format versions."""
