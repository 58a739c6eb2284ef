//! The binary under test, as a process.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::Arc;

use serde_json::json;

use super::{Client, Database};

pub const PASSWORD: &str = "correct horse battery";

/// The setting that lifts rate limits and quotas, for a test that has to pass them.
pub const UNLIMITED: (&str, &str) = ("QUARTERDECK_RATE_LIMIT", "off");

/// The binary, with none of the settings that the tests' own environment may hold.
pub fn quarterdeck() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quarterdeck"));
    for (name, _) in
        std::env::vars().filter(|(name, _)| name.starts_with("QUARTERDECK_") || name == "DATABASE_URL")
    {
        command.env_remove(name);
    }
    command
}

/// A running node. It derefs to a client that is not signed in, and is killed when dropped.
pub struct Server {
    pub process: Child,
    pub database: Arc<Database>,
    client: Client,
    settings: Vec<(String, String)>,
    log: PathBuf,
}

impl Server {
    /// A node on a new database, with the default settings: rate limits and quotas are on.
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// A node on a new database, with these environment variables.
    pub fn with(settings: &[(&str, &str)]) -> Self {
        Self::on(&Arc::new(Database::for_a_server()), settings)
    }

    pub fn on(database: &Arc<Database>, settings: &[(&str, &str)]) -> Self {
        Self::spawn(quarterdeck(), database, settings)
    }

    /// For a command that wraps the binary.
    pub fn spawn(mut command: Command, database: &Arc<Database>, settings: &[(&str, &str)]) -> Self {
        let log = database.folder().join(format!("{:x}.log", rand::random::<u64>()));
        let mut process = command
            .envs([("DATABASE_URL", &*database.url), ("QUARTERDECK_BIND", "127.0.0.1:0")])
            .envs(settings.iter().copied())
            .stdout(Stdio::piped())
            .stderr(File::create(&log).unwrap())
            .spawn()
            .unwrap();
        let mut greeting = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        let settings = settings.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let url = greeting.split_whitespace().last().unwrap_or_default();
        let server =
            Self { process, database: Arc::clone(database), client: Client::new(url), settings, log };
        assert!(url.starts_with("http://"), "the server did not start");
        server
    }

    /// Kills the process without warning, and starts another on the same database.
    pub fn restart(self) -> Self {
        let database = Arc::clone(&self.database);
        let settings = self.settings.clone();
        drop(self);
        Self::on(
            &database,
            &settings.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect::<Vec<_>>(),
        )
    }

    /// Sends a signal, such as `TERM`.
    #[cfg(target_os = "linux")]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Registers a user, and signs in.
    pub fn user(&self, name: &str) -> Client {
        let tokens =
            self.post("/auth/register", &json!({"username": name, "password": PASSWORD})).expect(201);
        self.with_token(tokens["access_token"].as_str().unwrap())
    }

    /// Registers a user, and makes them an admin.
    pub fn promoted_user(&self, name: &str) -> Client {
        let user = self.user(name);
        assert!(self.admin(&["promote", name]).status.success());
        super::eventually("the node noticed the promotion", || user.get("/reports").status == 200);
        user
    }

    /// Runs `quarterdeck admin` on the node's database.
    pub fn admin(&self, arguments: &[&str]) -> Output {
        quarterdeck().env("DATABASE_URL", &self.database.url).arg("admin").args(arguments).output().unwrap()
    }

    #[track_caller]
    pub fn assert_whole(&self) {
        let output = self.admin(&["check"]);
        assert!(output.status.success(), "{output:?}");
    }

    /// The value of a metric that has no labels.
    pub fn metric(&self, name: &str) -> u64 {
        let report = self.send_to_root("GET", "/metrics", b"").text();
        let prefix = format!("quarterdeck_{name} ");
        report.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap().parse().unwrap()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}
