"""Classification: which class is this?"""

from core.ui import results, widgets
from core.ui.frame import frame
from core.ui.views import class_controls, class_model, class_scores, predict

with frame("classification"):
    class_controls.sidebar()
    result = results.classification()
    class_scores.answer(result)
    widgets.page_tabs(
        "classification",
        result,
        {
            "Confusion": class_scores.confusion,
            "Gamma": class_scores.gamma,
            "Per class": class_scores.per_class,
            "Map": class_model.projection,
            "Features": class_model.features,
            "Model": class_model.parameters,
            "Predict": predict.classes,
        },
    )
