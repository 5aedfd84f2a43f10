"""The product's tagger: several read-outs round P-C2B relevance, blended on held-out bags."""
