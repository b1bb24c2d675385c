"""activity2vec (Aggarwal, Joty, Fernandez-Luque and Srivastava). docs/methods.md lists each departure."""
