import cv2
import numpy as np
import pytest

from pegwright.cell.camera import to_pixels
from pegwright.errors import InputError
from pegwright.sim.scene_file import load_scene
from pegwright.training.photographs import layouts_from, read_labels

CLEAN = "picture,x,y,yaw\na.png,0.5,-0.125,0.1\nb.jpg,0.45,0.1,-0.2\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        for name in ("a.png", "b.jpg"):
            (tmp_path / name).write_bytes(b"not yet a picture")
        (tmp_path / "._Poses.CSV").touch()  # as macOS leaves on a stick
        (tmp_path / "Poses.CSV").write_bytes(text.encode())
        return read_labels(tmp_path, load_scene("camera"))

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("a.png", ".\\a.png").replace("\n", "\r"),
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
        ("picture,x,y,yaw\na.png,,,\n", "gives no pose"),
        (CLEAN.replace("b.jpg", "b" * 300), "CSV:3: there is no picture"),
        ("picture,x_mm,y,yaw\na.png,?,0,0", "Write a number of mm"),
        ("picture,x,y,yaw\ns,,,\na.png,0.5,0,0", "add a column headed 'picture'"),
        ("", "no row of headings"),
    ],
)
def test_a_bad_row_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_layout_holds_the_labelled_place_and_the_pixels_about_it(bench):
    scene, frame = load_scene("camera"), np.zeros((720, 1280), np.uint8)
    column, row = to_pixels(scene.camera.projection, np.array([[0.55, 0.1, 0.025]]))[0].astype(int)
    frame[row, column] = 255
    cv2.imwrite(str(bench.folder / "a.png"), frame)
    bench.write("poses.csv", "picture,x_mm,y_mm,yaw\na.png,550,100,0")
    [layout] = layouts_from(read_labels(bench.folder, scene), scene)
    assert (layout.places[0].tolist(), layout.present.tolist()) == ([0.55, 0.1, 0], [True, False])
    around_the_hole = layout.pictures[1]
    assert np.argwhere(around_the_hole)[0] / around_the_hole.shape == pytest.approx(0.5, abs=0.05)


def test_an_unreadable_picture_is_named(read):
    with pytest.raises(InputError, match=r"a\.png is not a whole PNG or JPEG"):
        list(layouts_from(read(CLEAN), load_scene("camera")))
