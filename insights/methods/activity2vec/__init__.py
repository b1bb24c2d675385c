"""activity2vec (Aggarwal, Joty, Fernandez-Luque and Srivastava). docs/methods.md lists each departure.

Takes steps or accelerometer counts for each minute. The vectors have no unit.
"""
