//! Turns a file of any format into board files: `cargo run --example convert < board.csv`.

use board_core::{ReadError, ReadOptions, read};

fn main() {
    if let Err(error) = convert() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn convert() -> Result<(), ReadError> {
    for board in read(std::io::stdin(), ReadOptions::default())? {
        println!("{}", board?.to_json());
    }
    Ok(())
}
