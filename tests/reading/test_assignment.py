import pytest

from core import InputError, regress
from core.course.output import parameter_file
from tests.data import codes

DATA = b"-----\nData samples\n-----\n1 3\n2\t5\n\n3   7.5\n4 9\n"
PARAMETERS = (
    b"_____\r\nTraning and Validation Parameters \r\n_____\r\ntrn_params.num_folds:\t2\r\n"
    b"start_b: 1\r\nstart_a: -0,5\r\neval: 0\r\nlearning_rate: 0.01\r\nnum_iterations: 7"
)


@pytest.mark.parametrize(
    "files",
    [
        (DATA, PARAMETERS),
        (PARAMETERS, DATA),
        (PARAMETERS + b"\n" + DATA,),
        (DATA + PARAMETERS,),
        (b"Name: Jo Doe\nLab 1\n" + PARAMETERS + b"\n" + DATA.replace(b"samples", b"samples:"),),
        (DATA, b"# my run\n" + PARAMETERS.split(b"_____\r\n")[-1]),
        (DATA.decode().encode("utf-16"), PARAMETERS.decode().encode("utf-16")),
        (b"x,y\n1,3\n2,5\n3,7.5\n4,9\n", PARAMETERS),
    ],
)
def test_the_blocks_come_in_any_arrangement(files):
    result = regress(*files)
    expected = {"method": "fixed", "iterations": 7, "learning_rate": 0.01, "start_a": -0.5}
    expected |= {"start_b": 1, "folds": 2, "shuffle": False, "histograms": False}
    assert expected.items() <= result.settings.values().items()
    assert result.line.data.y.tolist() == [3, 5, 7.5, 9]
    assert result.is_assignment


def test_a_missing_key_takes_its_default_with_a_finding():
    result = regress(DATA, b"num_folds: 2\n", learning_rate=0.2)
    assert (result.settings.iterations, result.settings.learning_rate) == (50, 0.2)
    assert (
        "num_iterations: 50" in result.findings[codes(result).index("default_parameters")].message
    )


def test_the_parameter_file_reads_back():
    settings = regress(DATA, PARAMETERS, learning_rate=1e-7).settings
    assert regress(DATA, parameter_file(settings).encode()).settings == settings


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ((DATA + b"5 six\n",), "line 9: “5 six” is not two numbers"),
        ((DATA + b"5 nan\n",), "line 9"),
        ((DATA + b"5 6 7\n",), "line 9"),
        ((DATA, PARAMETERS + b"\nmomentum: 1"), "line 10: “momentum” is not a parameter"),
        ((DATA, PARAMETERS + b"\nnum_folds: 3"), "line 10: num_folds is given twice"),
        ((DATA, b"num_folds: 2.5"), "line 1: num_folds must be a whole number"),
        ((DATA, b"iterations: 5\nnum_folds: 3"), "line 1: “iterations” is not a parameter"),
        ((DATA, b"num_iterations: 1,000"), "must be a whole number"),
        ((PARAMETERS,), "no data samples"),
        ((DATA, DATA + b"5 6\n"), "more than one data file"),
    ],
)
def test_refusals(files, words):
    with pytest.raises(InputError, match=words):
        regress(*files)


def test_missing_values_apply_to_the_samples():
    assert regress(DATA + b"5 -200\n", missing_values="-200").rows_used == 4


def test_a_table_under_a_training_log_is_still_a_table():
    assert not regress(b"learning_rate: 0.1\nepoch,loss\n1,0.9\n2,0.5\n3,0.4\n").is_assignment
