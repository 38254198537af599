//! What `-o` may replace, and where else it can send a picture.

use std::fs;

use super::{Folder, command, contents, land, make_read_only, run};

const COMMANDS: [&str; 2] = ["render hut.wmo --size 8x8 --backend cpu", "glow in.png"];

fn inputs() -> Folder {
    let folder = Folder::new();
    land::write_art(&folder);
    run(&folder, 0, &format!("{} -o in.png", COMMANDS[0]));
    folder
}

#[test]
fn only_a_writable_png_is_replaced() {
    let folder = inputs();
    folder.write("text.png", "no picture").write("stub.m2", "").write("reserved.png", "");
    fs::copy(folder.path("in.png"), folder.path("locked.png")).unwrap();
    make_read_only(&folder.path("locked.png"));
    let before = contents(&folder.path(""));
    for line in COMMANDS {
        for name in ["hut.wmo", "text.png", "stub.m2"] {
            run(&folder, 1, &format!("{line} -o {name}")).mentions(&[name, "only a PNG"]);
        }
        run(&folder, 1, &format!("{line} -o locked.png")).mentions(&["locked.png", "read-only"]);
    }
    assert!(contents(&folder.path("")) == before);
    for line in COMMANDS {
        run(&folder, 0, &format!("{line} -o reserved.png"));
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_anything_but_a_png_is_refused() {
    let folder = inputs();
    let before = fs::read(folder.path("hut.wmo")).unwrap();
    for (link, target) in [("hut.png", "hut.wmo"), ("broken.png", "absent.png")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
        run(&folder, 1, &format!("{} -o {link}", COMMANDS[0])).mentions(&[link]);
        assert!(folder.path(link).is_symlink());
    }
    assert_eq!(fs::read(folder.path("hut.wmo")).unwrap(), before);
}

#[test]
fn a_dash_is_stdout() {
    let folder = inputs();
    for line in COMMANDS {
        run(&folder, 0, &format!("{line} -o out.png"));
        let piped = command(&folder, &format!("{line} -o -")).output().unwrap();
        assert!(piped.status.success());
        assert_eq!(piped.stdout, fs::read(folder.path("out.png")).unwrap());
    }
    run(&folder, 2, "map --data . --map Isle -o -").mentions(&["stdout"]);
    assert!(!folder.path("-").exists());
}
