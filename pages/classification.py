"""Classification: which class is this?"""

from core.ui import results, widgets
from core.ui.frame import frame
from core.ui.views import class_controls, class_model, class_scores, confusion, predict, two_classes

with frame("classification"):
    class_controls.sidebar()
    result = results.classification()
    class_scores.answer(result)
    widgets.page_tabs(
        "classification",
        result,
        {
            "Confusion": confusion.matrix,
            **({} if result.positive is None else {"Two classes": two_classes.tab}),
            "Gamma": class_scores.gamma,
            "Per class": class_scores.per_class,
            "Map": class_model.projection,
            "Features": class_model.features,
            "Model": class_model.parameters,
            "Predict": predict.classes,
        },
    )
