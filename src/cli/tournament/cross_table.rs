//! The ranking of a tournament, with each engine's score against each other one.

use unicode_width::UnicodeWidthStr;

use crate::arena::{Standings, ratings};

const HEADINGS: [&str; 7] = ["Rank", "Name", "Elo", "+/-", "Games", "Points", "Score"];
/// The one column that is aligned to the left.
const NAME_COLUMN: usize = 1;

/// A row for each engine, the highest rated first. A cell reads wins-losses-draws for its row.
pub fn cross_table(standings: &Standings) -> String {
    let count = standings.entrants.len();
    let ratings = ratings(count, &standings.pairings);
    // Rounded, so that equals keep their order whatever the last bits of the fit are.
    let elo = |engine: usize| ratings[engine].estimate.round() as i64;
    let mut ranking: Vec<usize> = (0..count).collect();
    ranking.sort_by_key(|&engine| -elo(engine));

    let mut cells = vec![vec![".".to_owned(); count]; count];
    for pairing in &standings.pairings {
        let ([first, second], draws) = (pairing.engines, pairing.draws);
        cells[first][second] = format!("{}-{}-{draws}", pairing.wins, pairing.losses);
        cells[second][first] = format!("{}-{}-{draws}", pairing.losses, pairing.wins);
    }

    let ranks = (1..=count).map(|rank| rank.to_string());
    let mut rows = vec![HEADINGS.map(String::from).into_iter().chain(ranks.clone()).collect()];
    for (rank, &engine) in ranks.zip(&ranking) {
        let (entrant, rating) = (&standings.entrants[engine], ratings[engine]);
        let points = entrant.half_points as f64 / 2.0;
        let mut row = vec![
            rank,
            entrant.name.clone(),
            format!("{:+}", elo(engine)),
            format!("{:.0}", rating.high - rating.estimate),
            entrant.games.to_string(),
            format!("{points:.1}"),
            format!("{:.1}%", 100.0 * points / entrant.games.max(1) as f64),
        ];
        row.extend(ranking.iter().map(|&opponent| cells[engine][opponent].clone()));
        rows.push(row);
    }
    aligned(&rows)
}

fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let padded = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if column == NAME_COLUMN { format!("{cell}{padding}") } else { padding + cell }
    };
    let line =
        |row: &Vec<String>| row.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ");
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
