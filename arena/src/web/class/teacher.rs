//! The routes for the teacher's link.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::middleware::from_fn;
use axum::response::Response;
use axum::routing::{get, post};
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::guard::only_the_teacher;
use super::reply::{Class, HTML, json, on_disk, read_body, typed};
use crate::actions::serve::{Answer, ClassServer, FinalRequest, RefusalKind};
use crate::classroom::login::Login;
use crate::classroom::server::Holder;
use crate::text::printable;

const CSV: &str = "text/csv; charset=utf-8";
const MAX_BODY_BYTES: usize = 128 << 10;

pub(super) fn routes() -> Router<Arc<ClassServer>> {
    Router::new()
        .route(
            "/teacher",
            get(async |State(class): Class| on_disk(move || class.teacher_view().map(json)).await),
        )
        .route("/teacher/link", post(async |State(class): Class| renew_link(class, Holder::Teacher).await))
        .route("/links", get(async |State(class): Class| typed(CSV, class.links_sheet())))
        .route("/students/{login}", get(student))
        .route("/students/{login}/extension", post(extend))
        .route(
            "/students/{login}/link",
            post(async |State(class): Class, Path(login): Path<Login>| {
                renew_link(class, Holder::Student(login)).await
            }),
        )
        .route(
            "/final",
            get(async |State(class): Class| on_disk(move || class.final_run_view().map(json)).await)
                .post(run),
        )
        .route("/final/stop", post(stop))
        .route(
            "/final/report",
            get(async |State(class): Class| on_disk(move || Ok(typed(HTML, class.final_report()?))).await),
        )
        .route(
            "/final/sheet",
            get(async |State(class): Class| on_disk(move || Ok(typed(CSV, class.final_sheet()?))).await),
        )
        .route_layer(from_fn(only_the_teacher))
}

async fn read_json<T: DeserializeOwned>(body: Body) -> Answer<T> {
    serde_json::from_slice(&read_body(body, MAX_BODY_BYTES).await?).map_err(|error| {
        RefusalKind::BadRequest
            .because(format!("The request can't be read: {}.", printable(&error.to_string(), 200)))
    })
}

async fn student(State(class): Class, Path(login): Path<Login>) -> Answer<Response> {
    let mut view = class.student_view(&login, true)?;
    view["link"] = class.link_of(&Holder::Student(login))?.into();
    Ok(json(view))
}

async fn renew_link(class: Arc<ClassServer>, holder: Holder) -> Answer<Response> {
    Ok(json(json!({"link": on_disk(move || class.renew_link(&holder)).await?})))
}

async fn extend(State(class): Class, Path(login): Path<Login>, body: Body) -> Answer<StatusCode> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Extension {
        until: Option<Timestamp>,
    }
    let Extension { until } = read_json(body).await?;
    on_disk(move || class.extend(&login, until)).await.map(|()| StatusCode::NO_CONTENT)
}

async fn run(State(class): Class, body: Body) -> Answer<StatusCode> {
    let request: FinalRequest = read_json(body).await?;
    on_disk(move || class.ask_for_final_run(request)).await.map(|()| StatusCode::ACCEPTED)
}

async fn stop(State(class): Class) -> StatusCode {
    class.stop_final_run();
    StatusCode::ACCEPTED
}
