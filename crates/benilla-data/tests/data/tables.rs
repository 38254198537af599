//! DBC tables.

use benilla_data::{Source, formats::dbc::Dbc};

use crate::{
    assert_fails,
    make::{self, Put},
    outside,
};

#[test]
fn a_row_gives_integers_floats_and_names() {
    let file = make::dbc(3, &[7, 1.5_f32.to_bits(), 1, 8, 0, 99], b"\0Azeroth\0");
    let table = Dbc::parse(make::source(file)).unwrap().with_columns(3).unwrap();
    let rows: Vec<_> = table.rows().collect();
    assert_eq!((rows[0].u32(0), rows[0].f32(1)), (7, 1.5));
    assert_eq!(rows[0].name(2).unwrap().to_string(), "Azeroth");
    assert_fails(rows[1].name(2), &["made.file", "the strings at byte 44"]);
}

#[test]
fn a_row_count_is_checked_against_the_length() {
    let file = make::dbc(1, &[1], b"\0").put(4, u32::MAX);
    assert_fails(Dbc::parse(make::source(file.clone())), &["made.file", "the rows at byte 20"]);
    assert_fails(Dbc::parse(make::source(file.put(12, 0_u32))), &["made.file", "the rows"]);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn public_tables_agree_with_wow_cdbc() {
    let folder = outside("public/dbc");
    for name in ["Light.dbc", "LightParams.dbc", "LightSkybox.dbc"] {
        let source = Source::from_disk(folder.join(name)).unwrap();
        let theirs = wow_cdbc::DbcParser::parse_bytes(source.bytes()).unwrap();
        let theirs = theirs.parse_records().unwrap();
        let ours = Dbc::parse(source).unwrap();
        assert_eq!(ours.rows().len(), theirs.len());
        for (row, record) in ours.rows().zip(theirs.records()) {
            for (column, value) in record.values().iter().enumerate() {
                assert!(matches!(*value, wow_cdbc::Value::UInt32(n) if n == row.u32(column)));
            }
        }
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn a_later_layout_is_refused_by_name() {
    let path = outside("public/other-versions/Light.dbc");
    let table = Dbc::parse(Source::from_disk(path).unwrap()).unwrap();
    assert_fails(table.with_columns(12), &["Light.dbc", "15 columns", "1.12"]);
}
