"""What all compiled code needs: cached compilation, pointers, vectors and random bits."""
