"""A model that is trained once and kept.

`state` is all that a model is, as plain values and arrays. A pickle holds that, and so does the
`archive` that `FittedModel.save` writes. `migration` gets it out of the pickles of 0.1.0.
"""
