"""Cases from the calls that scripts make, and variations of them."""
