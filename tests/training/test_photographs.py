import numpy as np
import pytest

from pegwright.errors import InputError
from pegwright.sim.scene_file import load_scene
from pegwright.training.photographs import layouts_from, read_labels

CLEAN = "picture,x,y,yaw\na.png,0.5,-0.125,0.1\nb.jpg,0.45,0.1,-0.2\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        for name in ("a.png", "b.jpg"):
            (tmp_path / name).write_bytes(b"not yet a picture")
        (tmp_path / "Poses.CSV").write_bytes(text.encode())
        return read_labels(tmp_path, load_scene("camera"))

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffPoses, March;;;\r\n;;;\r\nPicture;X;Y;Yaw\r\n"
        "A.PNG;0,5;-0,125;0,1\r\n\r\nb.jpg;0,45;0,1;-0,2\r\n;;;",
        "Yaw, File, Hole X [mm], hole_y_mm, Note\n"
        '0.1, a.png, 500, -125, "one, two"\n-0.2,b.jpg,450 mm,100',
        "image\tx\ty\tyaw (deg)\na.png\t50 cm\t-0.125\t5.729578\nb.jpg\t4.5E-1\t.1\t-11.459156\n",
        'picture,x,y,yaw\na.png,"0,5","-0,125","0,1"\nb.jpg,"0,45","0,1","-0,2"\n',
    ],
)
def test_a_table_reads_as_spreadsheets_save_it(read, text):
    labels = read(text)
    assert [path.name for path in labels] == ["a.png", "b.jpg"]
    places = np.array(list(labels.values()))
    assert places[:, 0] == pytest.approx(np.array([[0.5, -0.125, 0.1], [0.45, 0.1, -0.2]]))
    assert np.isnan(places[:, 1]).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("b.jpg", "c.jpg"), r"CSV:3: there is no picture 'c.jpg'"),
        (CLEAN.replace("0.45", "n/a"), r"CSV:3: the hole's x"),
        (CLEAN.replace("0.45", ""), r"CSV:3: the hole's x"),
        (CLEAN.replace("0.45", "450"), r"CSV:3: .*x_mm"),
        (CLEAN.replace("0.45", "0,45"), r"CSV:3: .*more cells"),
        (CLEAN.replace("b.jpg", "a.png"), r"CSV:3: 'a.png' has a row already"),
        (CLEAN.replace("yaw", "angle"), r"CSV:1: add a column headed 'hole_yaw'"),
        ("picture,x,y,yaw\n", "no rows"),
        ("", "no row of headings"),
    ],
)
def test_a_bad_row_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_unreadable_picture_is_named(read):
    with pytest.raises(InputError, match=r"a\.png is not a whole PNG or JPEG"):
        list(layouts_from(read(CLEAN), load_scene("camera")))
