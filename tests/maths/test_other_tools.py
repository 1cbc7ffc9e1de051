"""What docs/methods.md says of priors in scikit-learn."""

import numpy as np
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core import RegularizedLDA
from tests.data import blobs


def test_only_scikit_learn_weights_the_pooled_covariance_by_the_priors():
    (x, y), priors = blobs(200, 3, 2, gap=2), (0.9, 0.1)
    x[y == 1] *= [4, 1, 3]
    scatters = [np.cov(x[y == k].T, bias=True) for k in (0, 1)]
    ours = RegularizedLDA(gamma=1, priors=priors).fit(x, y)
    peer = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0, priors=priors).fit(x, y)
    assert_allclose(ours.covariance_, sum(scatters) * 100 / 198)
    assert_allclose(peer.covariance_, np.average(scatters, axis=0, weights=priors))
    assert (ours.predict(x) != peer.predict(x)).any()
