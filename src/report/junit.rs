//! JUnit XML: a suite for each module, and a test case for each statement.

use std::collections::BTreeMap;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Finding, Report};
use crate::lean::Problem;
use crate::search::Verdict;

/// The element of a test case that passed.
const PASS: &str = "system-out";

struct TestCase<'a> {
    name: String,
    place: Option<(&'a str, u32)>,
    /// `failure`, `error`, `skipped` or [`PASS`].
    element: &'static str,
    text: String,
}

pub(super) fn document(report: &Report) -> String {
    let mut suites: BTreeMap<&str, Vec<TestCase>> = BTreeMap::new();
    for finding in &report.findings {
        let suite = suites.entry(&finding.subject.module).or_default();
        suite.push(statement(finding));
    }
    for (element, problems) in [("error", &report.problems), ("failure", &report.failures)] {
        for problem in problems {
            let suite = suites.entry("lean-oracle").or_default();
            suite.push(other(element, problem));
        }
    }
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    write(&mut xml, &suites).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
}

fn write(xml: &mut Writer<Vec<u8>>, suites: &BTreeMap<&str, Vec<TestCase>>) -> io::Result<()> {
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = totals("lean-oracle", suites.values().flatten());
    element(xml, "testsuites", all).write_inner_content(|xml| {
        suites.iter().try_for_each(|(name, cases)| {
            element(xml, "testsuite", totals(name, cases.iter()))
                .write_inner_content(|xml| cases.iter().try_for_each(|own| own.write(xml, name)))
                .map(drop)
        })
    })?;
    Ok(())
}

fn element<'w>(
    xml: &'w mut Writer<Vec<u8>>,
    name: &'static str,
    attributes: impl IntoIterator<Item = (&'static str, String)>,
) -> quick_xml::ElementWriter<'w, Vec<u8>> {
    let attributes = attributes.into_iter();
    attributes.fold(xml.create_element(name), |element, (key, value)| {
        element.with_attribute((key, writable(&value).as_str()))
    })
}

fn totals<'c>(
    name: &str,
    cases: impl Iterator<Item = &'c TestCase<'c>> + Clone,
) -> [(&'static str, String); 5] {
    let count = |element| cases.clone().filter(|own| own.element == element).count();
    [
        ("name", name.into()),
        ("tests", cases.clone().count().to_string()),
        ("failures", count("failure").to_string()),
        ("errors", count("error").to_string()),
        ("skipped", count("skipped").to_string()),
    ]
}

fn statement(finding: &Finding) -> TestCase<'_> {
    let subject = &finding.subject;
    let verdict = finding.outcome.verdict;
    let evidence = format!("{verdict}: {}", finding.evidence());
    let (element, text) = match verdict {
        _ if finding.failure.is_some() => ("failure", finding.message()),
        Verdict::Holds | Verdict::Supported => (PASS, evidence),
        _ => ("skipped", evidence),
    };
    TestCase {
        name: subject.title(),
        place: subject.file.as_deref().map(|file| (file, subject.line)),
        element,
        text,
    }
}

fn other<'a>(element: &'static str, problem: &'a Problem) -> TestCase<'a> {
    TestCase {
        name: format!("{}{}", problem.place(), first_line(&problem.message)),
        place: (problem.file.as_deref()).map(|file| (file, problem.line.unwrap_or(1))),
        element,
        text: problem.message.clone(),
    }
}

impl TestCase<'_> {
    fn write(&self, xml: &mut Writer<Vec<u8>>, suite: &str) -> io::Result<()> {
        let mut attributes = vec![("name", self.name.clone()), ("classname", suite.into())];
        if let Some((file, line)) = self.place {
            attributes.extend([("file", file.into()), ("line", line.to_string())]);
        }
        let message = (self.element != PASS).then(|| ("message", first_line(&self.text).into()));
        element(xml, "testcase", attributes).write_inner_content(|xml| {
            element(xml, self.element, message)
                .write_text_content(BytesText::new(&writable(&self.text)))
                .map(drop)
        })?;
        Ok(())
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// XML has no way to write most control characters.
fn writable(text: &str) -> String {
    let is_forbidden =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, "\u{fffd}")
}
