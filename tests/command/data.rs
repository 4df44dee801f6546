//! `data` and `--data`, on real files.

use crate::common::Ran;
use crate::folder::Folder;
use std::fs;

const TOWN: &str = r#"data people "in/people.csv"  data knows "knows.tsv"  data land "land.asc"
world 2 1 walls  links [ties]  links-own [hours]  turtles-own [id pay]  patches-own [height]
to setup  ca  create-from people []  link-from ties knows id  fill height land  end"#;

const SHOW: &str =
    "-e 'print (list values-of-turtles [list id pay] values-of-ties [list end2 hours] height-at 0 0)'";

fn write(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.0.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn town() -> Folder {
    let folder = Folder::with(TOWN);
    write(&folder, "in/people.csv", "id,pay\nZoë,1.5\nbo,2\n");
    write(&folder, "knows.tsv", "from\tto\thours\nbo\tZoë\t3\n");
    write(&folder, "land.asc", "ncols 2\nnrows 1\n7 8\n");
    folder
}

#[track_caller]
fn fails(ran: Ran, status: i32, cause: &str) {
    assert!(ran.status == Some(status) && ran.err.contains(cause), "{:?}: {}", ran.status, ran.err);
}

#[test]
fn files_are_found_beside_the_program_in_any_encoding() {
    let folder = town();
    let expected = "[[[Zoë 1.5] [bo 2]] [[1 3]] 8]\n";
    let elsewhere =
        folder.command(&format!("run ../m.logo {SHOW}")).current_dir(folder.0.path().join("in")).output();
    assert_eq!(Ran::from(elsewhere.unwrap()).out, expected);
    let utf16: Vec<u8> =
        "\u{feff}ID\tPay\r\nZoë\t1,5\r\nbo\t2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&b"People\r\n\r\nID;Pay\r\nZo\xeb;1,5\r\nbo;2\r\n"[..], &utf16] {
        write(&folder, "in/people.csv", bytes);
        assert_eq!(folder.run(&format!("run m.logo {SHOW}")).out, expected);
    }
    write(&folder, "ru.csv", b"a\n\xe4\xe0\n");
    assert_eq!(
        folder.run("run --encoding windows-1251 -e 'data ru \"ru.csv\" print ru'").out,
        "[[a] [да]]\n"
    );
}

#[test]
fn a_mistake_is_named_by_its_file_and_row() {
    let folder = town();
    write(&folder, "knows.tsv", "Contacts\n\nfrom\tto\nbo\tZoë\n\nbo\tcy\n");
    fails(folder.run("run m.logo --steps 0"), 1, "knows.tsv, row 6: no turtle's `id` is the string \"cy\"");
    write(&folder, "in/people.csv", "id,pay\nbo,1,5\n");
    fails(folder.run("check m.logo"), 1, "in/people.csv, row 2: `5` stands in column 3");
    fs::remove_file(folder.0.path().join("land.asc")).unwrap();
    fails(folder.run("check m.logo"), 1, "cannot read land.asc");
}

#[test]
fn another_file_or_a_later_declaration_replaces_one_that_need_not_exist() {
    let (folder, far) = (town(), Folder::with(""));
    fs::remove_file(folder.0.path().join("land.asc")).unwrap();
    write(&far, "flat.csv", "5,5\n");
    write(&far, "m.logo", "data land \"flat.csv\"");
    let far = far.0.path().display();
    for other in [format!("--data 'LAND={far}/flat.csv'"), format!("'{far}/m.logo'")] {
        assert_eq!(folder.run(&format!("run m.logo {other} -e 'height-at 0 0'")).out, "5\n");
        assert_eq!(folder.run(&format!("check m.logo {other}")).status, Some(0));
    }
    fails(folder.run("run m.logo --data lnad=x.csv --steps 0"), 2, "declares no data `lnad`");
}

#[test]
fn a_program_reads_nothing_outside_its_folder() {
    let folder = Folder::with("");
    write(&folder, "private.csv", "a\n1\n");
    write(&folder, "model/own.csv", "a\n2\n");
    let run = |file: &str| {
        write(&folder, "model/m.logo", format!("data it \"{}\" print it", file.replace('\\', "/")));
        folder.run("run model/m.logo --steps 0")
    };
    let whole_path = folder.0.path().join("private.csv").display().to_string();
    let mut outside = vec!["../private.csv", "../missing.csv", &whole_path];
    #[cfg(unix)]
    {
        for (link, target) in [("file.csv", "../private.csv"), ("up", ".."), ("near.csv", "own.csv")] {
            std::os::unix::fs::symlink(target, folder.0.path().join("model").join(link)).unwrap();
        }
        outside.extend(["file.csv", "up/private.csv"]);
        assert_eq!(run("./near.csv").out, "[[a] [2]]\n");
    }
    for file in outside {
        fails(run(file), 1, "lies outside the program's folder");
    }
}

#[test]
fn no_output_replaces_the_data() {
    let folder = town();
    fails(folder.run("run m.logo --steps 0 --turtles in/people.csv"), 1, "is data that this reads");
    fails(folder.run("sweep m.logo --steps 0 --out knows.tsv"), 1, "is data that this reads");
}

#[test]
fn what_was_written_reads_back() {
    let own = "breeds [hens] turtles-own [step note] hens-own [eggs] links [roads] directed-links [pipes] links-own [kind]
        shape wedge [[0 1] [1 0] [0 0]]\n";
    let folder = Folder::with(&format!(
        r#"{own} create-and-do 2 [fd random-float 9  setnote "1,5"  setstep (list who "a b" [])  setshape wedge  pd]
        create-hens-and-do 2 [rt random-float 9  seteggs 0.125  setnote "-x"  setshape star-shape  setlabel "true"  ht]
        ask-turtles [link-and-do roads 0 [setkind "lane"  setc red]  link pipes who + 1]"#
    ));
    let copy = r#"data all "t.csv" data ties "l.csv" create-from all [] link-from roads ties who link-from pipes ties who"#;
    write(&folder, "copy.logo", format!("{own}{copy}"));
    folder.run("run m.logo --steps 0 --turtles t.csv --links l.csv");
    let ran = folder.run("run copy.logo --steps 0 --turtles t2.csv --links l2.csv");
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    assert_eq!((folder.read("t.csv").lines().count(), folder.read("l.csv").lines().count()), (5, 7));
    assert_eq!((folder.read("t2.csv"), folder.read("l2.csv")), (folder.read("t.csv"), folder.read("l.csv")));
}

#[test]
fn a_bundled_model_brings_its_table_which_its_generator_makes() {
    let folder = Folder::with(include_str!("../../programs/tables/town.logo"));
    let table = folder.run("run m.logo --seed 1 --steps 0").out;
    let contacts = format!("{}\n", table.lines().count() - 2);
    let count = |program: &str| {
        folder
            .run(&format!("run {program} --set from-table?=true --set arrange?=false -e count-contacts"))
            .out
    };
    assert_eq!(count("epidemic"), contacts);
    folder.run("models epidemic");
    assert_eq!((folder.read("town.csv"), count("epidemic.logo")), (table, contacts));
    write(&folder, "mine.csv", "From;To\nann;bo\nbo;cy\n");
    assert_eq!(count("epidemic --data town=mine.csv"), "2\n");
}
