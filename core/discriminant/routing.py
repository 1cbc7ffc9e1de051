"""scikit-learn's metadata routing, which imports scikit-learn only when it is used."""

from typing import Any, Self

Request = bool | str | None
"""Whether to be given the metadata, or the name that it goes by. None makes passing it an error."""


class Routed:
    """`fit` asks for `groups` unless told otherwise, as scikit-learn's group splitters do."""

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

        if hasattr(self, "_metadata_request"):
            return get_routing_for_object(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        request.fit.add_request(param="groups", alias=True)
        request.score.add_request(param="sample_weight", alias=None)
        return request

    def set_fit_request(self, *, groups: Request) -> Self:
        """Say whether a pipeline or a search passes `groups` on to `fit`."""
        return self._requesting("fit", "groups", groups)

    def set_score_request(self, *, sample_weight: Request) -> Self:
        """Say whether a pipeline or a search passes `sample_weight` on to `score`."""
        return self._requesting("score", "sample_weight", sample_weight)

    def _requesting(self, method: str, metadata: str, alias: Request) -> Self:
        request = self.get_metadata_routing()
        getattr(request, method).add_request(param=metadata, alias=alias)
        self._metadata_request: Any = request  # the name under which `clone` carries it over
        return self
